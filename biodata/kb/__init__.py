"""The gene knowledge base. `biodata.kb.build` compiles one from upstream files."""

from biodata.kb.knowledge_base import PACKAGED, Gene, KnowledgeBase
from biodata.kb.tables import NAME_KINDS

__all__ = ["NAME_KINDS", "PACKAGED", "Gene", "KnowledgeBase"]

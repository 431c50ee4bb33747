"""Experiments from YAML: cross-validation, ablation, intervals, tables and a report."""

from experiments.display import print_results
from experiments.results import Results
from experiments.runner import run

__all__ = ["Results", "print_results", "run"]

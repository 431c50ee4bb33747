"""A Markov logic engine: formulas in, most probable worlds, marginals and weights out.

Each name below is imported on first use, so only learning pays for PyTorch.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)

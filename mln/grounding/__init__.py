"""From a model and its evidence to a ground network, by joins."""

"""Most probable worlds and marginals, component by component."""

"""Weight learning, in PyTorch."""

"""A conditional random field that finds the names of genes."""

"""One module per value of the `task` key."""

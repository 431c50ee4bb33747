"""Reading and writing `.mln` and `.db` files, in three dialects over one syntax tree."""

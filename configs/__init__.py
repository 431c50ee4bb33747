"""One YAML file per experiment. `genelogic run` finds these by name, from any folder."""

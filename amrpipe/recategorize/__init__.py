"""A graph to word-sized nodes and back, each rule beside its inverse."""

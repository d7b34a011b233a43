"""The features, one package for each, and the context that they run in."""

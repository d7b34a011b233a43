"""Bindings, which say what each sentence of a scenario means, and the files that keep them."""

"""Decides what each item asks for, and whose turn it is."""

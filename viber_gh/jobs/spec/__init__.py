"""Starts runs, lists and checks them, and moves them to the archive."""

"""Finds the code that each comment is about, as it is now."""

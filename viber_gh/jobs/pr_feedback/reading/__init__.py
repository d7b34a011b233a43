"""Reads a pull request's comments as review items, with their keys, markers and wording."""

"""Finds the lines that matter in the log of any CI. Nothing here knows GitHub's API or the repository."""

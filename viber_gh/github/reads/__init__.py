"""Reads issues, pull requests and repositories from GitHub, as the typed facts of `model.py`."""

"""Runs: the folders that hold a change's spec and plan."""

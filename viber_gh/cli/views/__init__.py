"""Prints each job's result for a person at a terminal."""

"""Reads the tests in a source file: their names, their assertions, and whether they are skipped."""

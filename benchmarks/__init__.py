"""Measurements of the real command. docs/benchmarks.md has the figures."""

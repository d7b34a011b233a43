"""Measurements of the real command against the stand-in. docs/benchmarks.md has the figures."""

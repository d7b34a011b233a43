"""Measurements of the real command. The benchmarks pages in docs/ have the figures."""

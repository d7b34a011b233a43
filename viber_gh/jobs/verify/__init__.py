"""Runs a branch's tests with and without its change, to see what they prove."""

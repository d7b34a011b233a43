"""Reads each format of scenario into one model."""

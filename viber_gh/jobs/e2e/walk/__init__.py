"""Walks scenarios in Chromium, and records the statements that each step resolves to."""

"""Turns QA scenarios into Playwright tests, and runs them."""

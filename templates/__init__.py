"""Jinja templates for everything that viber-gh writes."""

"""Puts viber-gh into a repository, and says what keeps it from working."""

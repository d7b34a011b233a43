"""Says what keeps viber-gh from working in a repository, and how to fix it."""

"""Composes what is sent to GitHub: replies, issues for deferred items, and the feedback list."""

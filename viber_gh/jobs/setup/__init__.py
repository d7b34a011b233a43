"""Puts viber-gh into a repository: its workflows, its config, starter templates and MCP entries."""

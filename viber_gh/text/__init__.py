"""Reads and writes text: Markdown, YAML, slash commands, escaping and the redaction of secrets."""

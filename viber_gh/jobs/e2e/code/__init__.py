"""Writes typed statements as Python or TypeScript."""

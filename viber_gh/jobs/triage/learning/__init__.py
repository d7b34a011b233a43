"""Learns the kinds and labels of a repository from its issues, and tests what it has learned."""

"""Carries out bindings on the live page, and refuses those that could pass falsely."""

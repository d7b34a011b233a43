"""Fills the Jinja templates that hold the words of each comment and generated file."""

"""Creates an issue from a form, once."""

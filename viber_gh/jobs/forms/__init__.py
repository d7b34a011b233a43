"""Lists and lints issue templates, and reads an issue back into its form's answers."""

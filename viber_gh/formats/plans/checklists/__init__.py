"""The plans of spec-kit, OpenSpec and Kiro: a tasks.md of checkboxes, which are its only progress."""

"""Plans in any of their layouts: reading them, their rules, their order and their progress."""

"""A repository's settings: our config file, and the conventions that it shares with viber."""

"""The built-in grammar, which turns a step's words into statements: see actions.py and expectations.py."""

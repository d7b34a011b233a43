"""pr-feedback: review threads become plan tasks, and replies go back. Start at collect.py and respond.py."""

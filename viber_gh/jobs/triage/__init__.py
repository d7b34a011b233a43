"""triage: checks an issue against the code, and reports only what a reader can verify. Start at job.py."""

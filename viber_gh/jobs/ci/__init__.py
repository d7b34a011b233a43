"""`viber-gh ci`: says why a commit's checks are red, whose failure it is, and how to reproduce it."""

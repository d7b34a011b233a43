"""The `plan` command: reads plans and works through them, checking each step whoever did it."""

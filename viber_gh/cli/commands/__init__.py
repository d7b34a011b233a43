"""One module for each command: its flags, its help, and the call of its job."""

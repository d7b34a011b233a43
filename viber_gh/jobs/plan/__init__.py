"""Works a plan off, step by step. Code checks each step, whoever did it."""

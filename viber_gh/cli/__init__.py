"""The command line: it parses input, calls a job and shows the result."""

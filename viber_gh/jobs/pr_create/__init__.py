"""Creates a pull request, with its template filled from the commits, the issues and the spec."""

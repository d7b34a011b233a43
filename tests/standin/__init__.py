"""A stateful stand-in for GitHub on loopback, judged by GitHub's published schemas."""

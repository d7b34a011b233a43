"""Refuses a coding agent's edit that the active step of a plan does not allow."""

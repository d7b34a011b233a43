"""Reads what test runners report about each test."""

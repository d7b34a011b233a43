"""Turns the picked items into a plan's tasks, and applies reviewers' suggestions."""

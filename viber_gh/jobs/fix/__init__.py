"""Fixes a reported bug in two checked steps: a test that fails, and then the change that makes it pass."""

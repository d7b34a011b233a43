"""The live page, a snapshot of it, and the locators that lead to its elements."""

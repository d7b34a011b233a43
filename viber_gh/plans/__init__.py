"""The plan format: tasks in plan.md, and progress in status.md beside it."""

"""From a GitHub event or a slash command to the jobs that it needs. A surface calls `dispatch.handle`."""

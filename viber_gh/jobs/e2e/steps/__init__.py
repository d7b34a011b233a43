"""From the words of a step to typed statements."""

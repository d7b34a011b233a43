"""Who is asked about a sentence that no rule understands: a model, or a coding agent."""

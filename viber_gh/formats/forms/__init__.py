"""Issue forms and Markdown templates: one model that is listed, filled, rendered, parsed and linted."""

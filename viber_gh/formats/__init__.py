"""The kinds of file that several jobs read and write: issue forms, plans and runs."""

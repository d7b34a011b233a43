"""The changes that a job can ask for. Each can tell, by reading GitHub, whether it was already made."""

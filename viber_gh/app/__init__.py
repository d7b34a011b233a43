"""The GitHub App: one process receives and stores deliveries, and another works them off."""

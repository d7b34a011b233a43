"""The GitHub Action: reads what the runner gives, and answers in the forms that the runner reads."""

"""pr-feedback: review comments become a plan's tasks, and replies go back to the reviewers.

Start at job.py. A comment passes through reading/, judging/, locating/ and drafting/, which review.py ties
together, and then through planning/ or posting/. list_job.py keeps the feedback list on a pull request.
"""

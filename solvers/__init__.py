"""The backends, and the machinery that splits, runs and resumes their work."""

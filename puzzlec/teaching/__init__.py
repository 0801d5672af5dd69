"""Traces of the search, and explanations of its outcome."""

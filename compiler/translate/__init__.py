"""Translations of the model into the languages of other solvers."""

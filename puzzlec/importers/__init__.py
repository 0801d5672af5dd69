"""Readers for the files of other puzzle programs."""

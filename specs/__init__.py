"""The gallery: puzzles that can be loaded by name."""

"""The built-in kinds of puzzle, one module each."""

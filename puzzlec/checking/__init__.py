"""Evidence that an answer is right: cross-checks, fuzzing and proofs."""

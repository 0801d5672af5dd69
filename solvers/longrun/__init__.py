"""Long runs: progress, checkpoints and clusters."""

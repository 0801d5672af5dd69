"""Studies that compare backends."""

"""From YAML text to typed keys and pictures, keeping every position."""

"""Functions from a model to a better model, or to cubes. Every backend gains from them."""

"""From a spec to a model: reading, kinds, lowering, passes and translations."""

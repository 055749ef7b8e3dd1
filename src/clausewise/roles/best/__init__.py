"""The `best` system: learn from the bitext first, and fit the few labels last."""

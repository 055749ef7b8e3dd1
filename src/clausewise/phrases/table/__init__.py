"""The phrase table: extraction, scoring and lookup."""

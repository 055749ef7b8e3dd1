"""What must come through translation unchanged in meaning: numbers, times, names and terms."""

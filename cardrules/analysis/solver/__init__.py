"""From arrays to expected values."""

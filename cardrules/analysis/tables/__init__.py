"""From hooks to arrays."""

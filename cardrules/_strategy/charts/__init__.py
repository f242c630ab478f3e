"""Basic-strategy charts."""

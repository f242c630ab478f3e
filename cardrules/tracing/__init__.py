"""Which facts a pure rule reads."""

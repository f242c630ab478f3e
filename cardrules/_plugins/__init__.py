"""From a plugin object to checked hooks."""

"""Every hook on every reachable hand."""

"""Simulating several hands against one dealer. `kernel` has the method, and defines the terms."""

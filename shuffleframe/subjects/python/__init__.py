"""A Python function, method or class as a source."""

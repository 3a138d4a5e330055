"""Plumbing that knows nothing of shuffles: text, numbers, files, processes and compiling."""

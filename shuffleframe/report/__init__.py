"""The report: its model, the one function that builds it, and its files."""

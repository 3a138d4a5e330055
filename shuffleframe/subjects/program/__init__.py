"""A program that prints shuffles as a source."""

"""Code as a source: strategies, Python callables and programs."""

"""Which generator a subject draws from, where its seed comes from, and `--secure`."""

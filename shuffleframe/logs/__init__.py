"""From a log to its records and their layout: columns, the pool, and traps in the data."""

"""Every refusal of a log: what looks like bias and is not."""

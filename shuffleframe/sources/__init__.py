"""Sources: whatever yields batches of orders."""

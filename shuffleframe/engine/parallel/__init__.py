"""Drawing and tallying chunks on threads, in processes or on a cluster."""

"""Every guess about a log."""

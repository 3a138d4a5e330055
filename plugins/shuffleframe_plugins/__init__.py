"""Every built-in of shuffleframe, registered through the same hooks as any other plugin."""

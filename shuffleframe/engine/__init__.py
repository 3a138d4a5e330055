"""The one run loop: from a source of orders to results, a verdict and a cause."""

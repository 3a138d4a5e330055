"""Running a shuffle and judging it."""

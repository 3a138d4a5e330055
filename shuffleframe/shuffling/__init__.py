"""Routines, and the two ways to run a strategy: on a list, or compiled."""

"""Holds the simulator against a real GPU."""

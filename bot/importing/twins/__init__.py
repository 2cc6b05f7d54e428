"""Twins: games that are in the log twice, as they were both imported and reported."""

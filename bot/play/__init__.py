"""Calls for players, and the games that they become."""

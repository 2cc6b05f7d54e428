"""Ladders, rules, guests, preferences and the export."""

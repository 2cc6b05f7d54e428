"""Wording and layout that several features share."""

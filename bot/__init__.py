"""Foosking in Slack and in a terminal. Every module here is internal."""

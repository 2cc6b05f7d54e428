"""Sending what the bot announces, and its alerts to the admins."""

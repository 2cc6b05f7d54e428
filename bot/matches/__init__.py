"""Reporting: questions, recording, the card and corrections."""

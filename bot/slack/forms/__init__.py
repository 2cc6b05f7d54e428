"""Slack's modal forms and the Home tab."""

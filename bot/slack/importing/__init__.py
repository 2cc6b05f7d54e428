"""Slack's side of importing: fetching a file that was sent, and the Columns form."""

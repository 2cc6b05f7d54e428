"""Values to what people read, each worded once for Slack and the console."""

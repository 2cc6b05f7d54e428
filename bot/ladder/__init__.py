"""Looking things up. Nothing here changes the log."""

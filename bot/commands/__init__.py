"""What each command does. No Slack client here: a command takes text and returns a reply."""

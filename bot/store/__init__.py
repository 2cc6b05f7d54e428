"""The bot's own tables: what it has heard, asked, and still has to say."""

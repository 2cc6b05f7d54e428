"""A read-only page for the screen by the table."""

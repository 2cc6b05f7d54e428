"""The tables that several folders share."""

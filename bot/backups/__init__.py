"""Backups of the database: making, keeping and sending them."""

"""Text to values. No I/O."""

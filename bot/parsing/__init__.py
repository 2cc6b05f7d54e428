"""Text to values, as far as several features share it. No I/O."""

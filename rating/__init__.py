"""The ladder's arithmetic and its storage. It knows nothing of Slack, settings or the clock.

The names below are the project's whole public Python interface. Every module is internal.
"""

from rating.elo import expected_score, rating_change

__all__ = ["expected_score", "rating_change"]

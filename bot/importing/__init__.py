"""Moving in: importing matches and ratings, and linking their guests to accounts."""

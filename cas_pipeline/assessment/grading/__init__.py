"""The path from answers to predictions: the session, the review policy and the treatment of duplicates."""

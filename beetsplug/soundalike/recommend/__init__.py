"""From a model and seeds to scores, and from scores to a list worth playing."""

"""Questions asked of a run: what happened, why, and what would do better."""

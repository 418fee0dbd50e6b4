"""Reading the user's own tables."""

"""Reading the user's own pictures."""

"""The diagnosis in the window."""

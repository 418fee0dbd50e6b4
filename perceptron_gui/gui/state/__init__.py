"""The window's state, and the threads that work on it."""

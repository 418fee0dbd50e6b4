"""Exercises in the window: setting one, working on it, and the report on the hand-ins."""

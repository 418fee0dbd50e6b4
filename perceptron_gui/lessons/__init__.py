"""Guided lessons, as data. No Qt."""

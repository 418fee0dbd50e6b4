"""Preparing a lecture, and presenting it."""

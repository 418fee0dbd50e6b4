"""The settings beside the panels."""

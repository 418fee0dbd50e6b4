"""Predicting the rows of tables, and pictures, for the command and the window alike."""

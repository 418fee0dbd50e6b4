"""One update, written out as formulas and tables."""

"""Backpropagation checked against central differences."""

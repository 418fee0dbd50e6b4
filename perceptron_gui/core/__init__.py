"""The maths: networks, data, the training step and its history. No Qt, no files."""

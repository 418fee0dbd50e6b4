"""Where the points lie on an activation function."""

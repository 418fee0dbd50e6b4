"""The points and the decision boundary."""

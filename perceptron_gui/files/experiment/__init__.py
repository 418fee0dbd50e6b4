"""The .perceptron file."""

"""The `perceptron-gui` command. Its modules import numpy and Qt only inside a command."""

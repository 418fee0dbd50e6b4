"""The loss over a plane of the parameters, and the paths that runs take on it."""

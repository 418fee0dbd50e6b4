"""A Jupyter notebook that repeats a run in PyTorch."""

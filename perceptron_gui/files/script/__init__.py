"""A stand-alone numpy script that repeats a run, and what the notebook shares with it."""

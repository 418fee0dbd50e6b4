"""A stand-alone numpy script that repeats a run."""

"""Why a run fails, and which change of settings does better."""

"""What the panels and dialogs share that knows of runs, frames or jobs."""

"""What is open in the window: opening, importing, saving and recovering it."""

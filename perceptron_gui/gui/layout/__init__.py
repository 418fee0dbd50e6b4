"""Where the panels stand, in the window and in an exported picture."""

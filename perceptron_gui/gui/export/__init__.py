"""Pictures and animations, from the same panels as the window's."""

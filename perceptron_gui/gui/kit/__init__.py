"""Parts that several panels and dialogs share."""

"""The one kind of error whose message is written for users."""


class UserError(ValueError):
    """Bad input, with its cause in plain words. Any other exception is a bug of the program."""

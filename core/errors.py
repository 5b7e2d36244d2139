"""The error for input that the user can mend."""


class InputError(ValueError):
    """A bad file, option or model. The message names the value and the remedy."""

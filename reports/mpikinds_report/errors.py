"""The error that every command and the API report."""


class ResultsError(Exception):
    """The results cannot be read, or cannot answer. The message names the cause."""

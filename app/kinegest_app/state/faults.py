"""Errors that are our fault rather than the user's."""

import sys


def report_unexpected(error: BaseException) -> None:
    """Hand an error caught on a worker thread to the hook that logs and shows it."""
    sys.excepthook(type(error), error, error.__traceback__)

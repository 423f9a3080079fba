"""Faults that the user can mend. Each message is one line: the place, the cause and the fix."""


class KinegestError(Exception):
    """The base of every error that Kinegest raises for bad input."""


class FileError(KinegestError):
    """A file cannot be read, understood or written."""


class SourceError(KinegestError):
    """A source of frames cannot be opened or has failed for good."""

"""Errors whose message is written for the person using the program."""


class ExplainerError(Exception):
    """Something went wrong, and the message says what to do about it."""


class InputError(ExplainerError, ValueError):
    """The input is refused."""


class TooLarge(InputError):
    """A file has more bytes than its limit."""


class StorageError(ExplainerError):
    """What the user stored cannot be read, or cannot be added to."""


class DownloadError(ExplainerError):
    """An encoder or a data set could not be fetched."""


class DeviceError(ExplainerError):
    """The GPU ran out of memory."""

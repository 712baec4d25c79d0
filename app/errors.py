"""Errors whose message is written for the user."""


class RecountError(Exception):
    """A refusal. The message names the cause and, where there is one, the way out."""

    status = 400


class NotFoundError(RecountError):
    """The thing does not exist, or this user may not know that it does."""

    status = 404

    def __init__(self, message: str = "This page does not exist, or is not open to you.") -> None:
        super().__init__(message)


class ForbiddenError(RecountError):
    status = 403


class ConflictError(RecountError):
    """The request was fine when its page was drawn, but the data has moved on."""

    status = 409

"""What Costlib says when it cannot go on with the input it was given."""

from collections.abc import Mapping
from typing import Any


class InputError(ValueError):
    """Bad input. The message names the cause, in words fit to show to the user."""


class Question(InputError):
    """Input that can be read once the user sets `option`, a field of `ReadOptions`."""

    def __init__(self, message: str, option: str, choices: Mapping[str, Any] | None = None) -> None:
        super().__init__(message)
        self.option = option
        self.choices = dict(choices or {})

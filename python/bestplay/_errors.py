"""The exceptions."""


class Error(Exception):
    """The base of all of bestplay's exceptions. It prints as the command's message does."""

    message: str = ""
    """What is wrong, without the place and the notes."""
    file: str | None = None
    """The path, or `<rules>` or `<input>` for text. It is `None` if the error has no place."""
    line: int | None = None
    """From 1."""
    column: int | None = None
    """In characters, from 1."""

    def __init__(self, text: str) -> None:
        super().__init__(text)
        self.message = text


class RulesError(Error):
    """The rules have a mistake, which may show only while they are played."""


class InputError(Error, ValueError):
    """The input is not one that the rules allow."""


class FileError(Error, OSError):
    """A file cannot be opened."""


class ArgumentError(Error, ValueError, TypeError):
    """No game or option has this name, or an argument has the wrong type or is out of its range."""


class UnboundedError(Error):
    """No play is best, since one can go round a cycle that improves the score."""


class InfinitelyManyError(Error):
    """The best plays are infinitely many, so they can be neither ranked nor sampled."""


class LimitError(Error):
    """A search has reached a limit."""

    limit: str = ""
    """`"memory"`, `"time"` or `"positions"`."""
    positions: int = 0
    """The positions that it had seen."""
    bound: int | None = None
    """It had proved that no play has a better score."""
    best: int | None = None
    """The score of the best play that it had found, which may not be the best there is."""
    play: list[str] | None = None
    """The moves of that play."""


class Counterexample(Error, AssertionError):
    """`Rules.stress` has found an input on which a function is wrong, and shrunk it."""

    input: str = ""
    """Its text."""
    values: dict[str, object] | None = None
    """Its values by their names, if it has one case."""
    expected: str = ""
    """A right output."""


_CLASSES: dict[str, type[Error]] = {
    "Rules": RulesError,
    "Input": InputError,
    "File": FileError,
    "Argument": ArgumentError,
    "Unbounded": UnboundedError,
    "InfinitelyMany": InfinitelyManyError,
    "Stopped": LimitError,
}


def make(
    kind: str,
    text: str,
    message: str,
    place: tuple[str, int, int] | None = None,
    stopped: tuple[str, int, int | None] | None = None,
    unproved: tuple[int, list[str]] | None = None,
) -> Error:
    """The native module raises what this returns."""
    error = _CLASSES.get(kind, Error)(text)
    error.message = message
    if place:
        error.file, error.line, error.column = place
    if stopped and isinstance(error, LimitError):
        error.limit, error.positions, error.bound = stopped
        error.best, error.play = unproved or (None, None)
    return error

"""The answers that have several parts."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Progress:
    """How far a search has come."""

    positions: int
    bound: int | None
    """It is proved that no play scores less than this."""
    seconds: float


@dataclass(frozen=True)
class Stats:
    """What the searches of a solution have taken so far. The first three are of the last search."""

    method: str
    reason: str
    positions: int | None
    searches: int
    seconds: float


@dataclass(frozen=True)
class Mean:
    """The value of a game with chance. It is proved to lie from `low` to `high`."""

    digits: str
    """As `{best}` writes it. Every digit is right."""
    low: float
    high: float

    def __float__(self) -> float:
        return (self.low + self.high) / 2


@dataclass(frozen=True)
class Advice:
    """What best play gets from one position on."""

    position: dict[str, object]
    value: int | float | None
    """The first score, the mean or the probability; `None` if no play is best."""
    moves: list[str]
    """The labels of the moves that keep the value."""
    scores: dict[str, int] | None
    mean: Mean | None
    unbounded: bool
    length: int | None
    """Under `stuck`, the moves to a win or a loss. The `value` is then 1, 0 or -1 for the mover."""
    grundy: int | None


@dataclass(frozen=True)
class Each:
    """The answer for one value of `for each`. The scores are `None` if no play is best."""

    value: int | str
    best: int | float | None
    scores: dict[str, int] | None
    answer: str | None
    """Its part of what `bestplay solve` prints, or `None` if the rules have no answer for it."""
    mean: Mean | None = None


@dataclass(frozen=True)
class Verdict:
    """What `Rules.check` makes of an output. It is true if that is accepted."""

    accepted: bool
    why: str

    def __bool__(self) -> bool:
        return self.accepted


@dataclass(frozen=True)
class Replay:
    """Someone's moves, held against the best."""

    moves: list[str]
    """Up to the first that is illegal."""
    score: int
    scores: dict[str, int]
    finished: bool
    mistake: int | None
    """The index of the first move that lost something."""
    illegal: str | None
    """Why the next move cannot be made."""
    way_on: list[str] | None
    """The best moves from there to the end, if the game can still be finished."""
    verdict: str


@dataclass(frozen=True)
class Hardest:
    """The first of the positions that need the most moves to finish."""

    moves_to_finish: int
    position: str
    reached_by: list[str]


@dataclass(frozen=True)
class Exploration:
    """The shape of a whole game."""

    positions: int
    by_distance: list[int]
    """How many positions are first reached after 0, 1, 2, ... moves."""
    dead_ends: int
    hardest: Hardest | None
    note: str | None
    """What was left out, if the game is endless."""

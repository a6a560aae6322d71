"""Exact answers for games and contest problems: the best score, how many plays reach it, and the moves.

>>> import bestplay
>>> solution = bestplay.game("hide-and-seek").solve("5 17")
>>> solution.best, solution.count, solution.play
(4, 2, ['-1', '*2', '*2', '+1'])
"""

from . import _native
from ._errors import (
    ArgumentError,
    Counterexample,
    Error,
    FileError,
    InfinitelyManyError,
    InputError,
    LimitError,
    RulesError,
    UnboundedError,
)
from ._reports import Advice, Each, Exploration, Hardest, Mean, Progress, Replay, Stats, Verdict
from ._rules import Rules, game, games, load
from ._solution import Solution

__version__: str = _native.VERSION

__all__ = [
    "Advice",
    "ArgumentError",
    "Counterexample",
    "Each",
    "Error",
    "Exploration",
    "FileError",
    "Hardest",
    "InfinitelyManyError",
    "InputError",
    "LimitError",
    "Mean",
    "Progress",
    "Replay",
    "Rules",
    "RulesError",
    "Solution",
    "Stats",
    "UnboundedError",
    "Verdict",
    "game",
    "games",
    "load",
]

# Tracebacks then show the names that users write.
for _class in Error, *Error.__subclasses__():
    _class.__module__ = __name__

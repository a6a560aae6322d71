"""The answers to one case."""

import sys
from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import Literal

from . import _native, _values
from ._errors import ArgumentError
from ._reports import Advice, Each, Exploration, Hardest, Mean, Replay, Stats


def _best(scores: list[int] | None, mean: Mean | None) -> int | float | None:
    if mean:
        return float(mean)
    return scores[0] if scores else None


class Solution:
    """The answers to one case, from `Rules.solve`. Each is worked out when it is first asked for, and kept.

    >>> solution = bestplay.game("hide-and-seek").solve(n=5, k=17)
    >>> solution.best, solution.scores
    (4, {'seconds': 4})
    """

    __slots__ = ("_native",)

    def __init__(self, native: _native.Solution) -> None:
        self._native = native

    @property
    def best(self) -> int | float | None:
        """The best score, the first if there are several, or `None` with no play. A mean is a `float`."""
        return _best(None, self.mean) if self._native.has_chance() else _best(self._native.scores(), None)

    @property
    def mean(self) -> Mean | None:
        """The value of a game with chance, with proved bounds, or `None` if the game is not sure to end.

        >>> bestplay.game("biased-coins").solve(p=[0.3, 0.6, 0.8]).mean.digits
        '0.6120000000'
        """
        mean = self._native.mean()
        return Mean(*mean) if mean else None

    def fraction(self, /, **position: object) -> Fraction | None:
        """The same exactly, from the start or with some variables changed. That may take far longer.

        >>> bestplay.game("sushi").solve(a=[1, 1, 1]).fraction()
        Fraction(11, 2)
        """
        parts = self._native.fraction(list(position.items()))
        return Fraction(parts[0], parts[1]) if parts else None

    @property
    def players(self) -> tuple[str, str] | None:
        """Their names, if the rules declare `players`."""
        return self._native.players()

    @property
    def winner(self) -> str | None:
        """Who wins a game of two players with no chance, or `None` for a draw.

        >>> bestplay.game("stones").solve(k=4, a=[2, 3]).winner
        'First'
        """
        return self._native.winner()

    @property
    def grundy(self) -> int | None:
        """The Grundy number of the start of such a game, or `None` unless it splits into parts."""
        return self._native.grundy()

    def advice(self, /, **position: object) -> Advice:
        """The value and the best moves of one position. Other variables are as at the start.

        >>> advice = bestplay.game("cf-520b").solve("4 6").advice(x=3)
        >>> advice.value, len(advice.moves)
        (1, 1)
        """
        return self._advice(*self._native.advice(list(position.items())))

    def strategy(self, *, all: bool = False, limit: int = sys.maxsize) -> list[Advice]:
        """That for each position that best play can reach, or with `all` that any play can.

        >>> [advice.position for advice in bestplay.game("cf-520b").solve("4 6").strategy()]
        [{'x': 4}, {'x': 3}, {'x': 6}]
        """
        lines = self._native.strategy(bool(all), _values.natural("limit", limit))
        return [self._advice(*line) for line in lines]

    def _advice(
        self,
        position: list[tuple[str, object]],
        scores: list[int] | None,
        bounds: tuple[str, float, float] | None,
        unbounded: bool,
        moves: list[str],
        length: int | None,
        grundy: int | None,
    ) -> Advice:
        mean = Mean(*bounds) if bounds else None
        named = self._named(scores) if scores else None
        return Advice(dict(position), _best(scores, mean), moves, named, mean, unbounded, length, grundy)

    @property
    def scores(self) -> dict[str, int] | None:
        """All scores of a best play by their names, or `None` if no play ends the game."""
        scores = self._native.scores()
        return self._named(scores) if scores else None

    @property
    def count(self) -> int | float:
        """The number of best plays: an `int`, or `math.inf` if one can go round a free cycle."""
        return self._native.count()

    def count_modulo(self, modulus: int) -> int | float:
        """The count modulo a number, which is much faster if the count is long.

        >>> bestplay.game("hanoi").solve("4 6").count_modulo(7)
        4
        """
        return self._native.count_modulo(_values.integer("modulus", modulus))

    @property
    def play(self) -> list[str] | None:
        """The labels of the first best play, or `None` if no play ends the game."""
        return self._native.play()

    @property
    def positions(self) -> list[str] | None:
        """That play's positions in words, from the start to the end.

        >>> bestplay.game("cf-520b").solve("4 6").positions
        ['x = 4', 'x = 3', 'x = 6']
        """
        return self._native.positions()

    @property
    def answer(self) -> str | None:
        """What `bestplay solve` prints, or `None` if no play ends a game that has no answer for that."""
        return self._native.answer()

    def each(self) -> list[Each]:
        """The answer for each value of the rules' `for each`. They share what work they can.

        >>> [each.best for each in bestplay.game("shortest-routes").solve("3 2  1 2 6  2 3 1").each()]
        [0, 6, 7]
        """
        answers = []
        for value, scores, answer, bounds in self._native.each():
            mean = Mean(*bounds) if bounds else None
            answers.append(
                Each(value, _best(scores, mean), self._named(scores) if scores else None, answer, mean)
            )
        return answers

    def each_count(self) -> dict[int | str, int | float]:
        """The number of best plays for each value of the rules' `for each`.

        >>> bestplay.game("shortest-routes").solve("3 3  1 2 6  2 3 1  1 3 7").each_count()
        {1: 1, 2: 1, 3: 2}
        """
        return dict(self._native.each_count())

    @property
    def stats(self) -> Stats:
        """Which method ran and why, and what the searches have taken so far."""
        return Stats(*self._native.stats())

    def plays(self) -> Iterator[list[str]]:
        """The best plays, lazily, by their first differing move. Infinitely many come by their length.

        >>> list(bestplay.game("hide-and-seek").solve("5 17").plays())
        [['-1', '*2', '*2', '+1'], ['*2', '-1', '*2', '-1']]
        """
        return self._native.plays()

    def nth_play(self, place: int) -> list[str] | None:
        """The best play that has `place` others before it, or `None` if there are not so many."""
        return self._native.nth_play(_values.integer("place", place))

    def samples(self, count: int, seed: int = 0) -> list[list[str]]:
        """Best plays that are each drawn from all with the same chance."""
        return self._native.samples(_values.natural("count", count), _values.natural("seed", seed))

    def replay(self, moves: str | Sequence[str]) -> Replay:
        """Scores your moves, and finds the first that lost something.

        >>> replay = bestplay.game("hide-and-seek").solve("5 17").replay(["*2", "*2"])
        >>> replay.mistake, replay.way_on
        (1, ['-1', '-1', '-1'])
        """
        made, scores, finished, mistake, illegal, way_on, verdict = self._native.replay(_values.moves(moves))
        return Replay(made, scores[0], self._named(scores), finished, mistake, illegal, way_on, verdict)

    def explore(self, *, past_goals: bool = False) -> Exploration:
        """Visits every position. With `past_goals` it goes on through those where the goal holds.

        >>> bestplay.game("pancakes").solve("4  1 2 3 4").explore(past_goals=True).by_distance
        [1, 3, 6, 11, 3]
        """
        by_distance, dead_ends, hardest, note = self._native.explore(bool(past_goals))
        return Exploration(
            sum(by_distance), by_distance, dead_ends, Hardest(*hardest) if hardest else None, note
        )

    def picture(
        self, form: Literal["text", "svg", "html"] = "text", *, moves: str | Sequence[str] | None = None
    ) -> str:
        """A best play as `bestplay explain` shows it, beside your `moves` if you give any."""
        if form not in ("text", "svg", "html"):
            raise ArgumentError('the form of a picture is "text", "svg" or "html"')
        return self._native.picture(form, None if moves is None else _values.moves(moves))

    def _named(self, scores: list[int]) -> dict[str, int]:
        return dict(zip(self._native.score_names(), scores, strict=False))

    def _repr_svg_(self) -> str:
        return self.picture("svg")

    def __repr__(self) -> str:
        # A debugger asks for this, and must not start a search.
        return "<bestplay.Solution>"

"""A game, and the ways to give it an input."""

import os
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any

from . import _native, _values
from ._errors import ArgumentError, FileError, InputError
from ._reports import Progress, Verdict
from ._solution import Solution
from ._stress import stress

Text = str | bytes | os.PathLike[str]
Input = Text | Mapping[str, Any]


class Rules:
    """A game, from the text of a rules file. It never changes, so threads can share it.

    >>> stairs = bestplay.Rules('''
    ...     input height: 1..90
    ...     state stair: 0..height
    ...     move climb(n: 1..2) as "{n}" { stair += n; require stair <= height }
    ...     goal stair == height
    ...     count plays
    ... ''')
    >>> stairs.solve(height=10).count
    89
    """

    __slots__ = ("_native",)

    def __init__(self, text: str) -> None:
        self._native = _native.Rules.parse(_values.text("the rules", text))

    @classmethod
    def _of(cls, native: _native.Rules) -> "Rules":
        rules = cls.__new__(cls)
        rules._native = native
        return rules

    @property
    def title(self) -> str:
        """What the rules call the game."""
        return self._native.title()

    @property
    def inputs(self) -> list[str]:
        """The names of its inputs, in order."""
        return self._native.inputs()

    def with_options(self, /, **options: int | bool | str) -> "Rules":
        """The same game with some options set, as `--set` does.

        >>> bestplay.game("sokoban").with_options(pushes=1).solve("#@ $ .#").best
        2
        """
        native = self._native
        for name, value in options.items():
            native = native.set(_values.text("an option", name), _values.text(name, _written(value)))
        return self._of(native)

    def with_each(self, value: int | bool | str) -> "Rules":
        """The same game with only one value of its `for each`, as `--each` gives it.

        >>> bestplay.game("shortest-routes").with_each(3).solve("3 2  1 2 6  2 3 1").play
        ['2', '3']
        """
        return self._of(self._native.each(_values.text("the value", _written(value))))

    def with_limits(
        self,
        *,
        threads: int | None = None,
        memory: int | None = None,
        timeout: float | None = None,
        progress: Callable[[Progress], object] | None = None,
    ) -> "Rules":
        """The same game with limits on each search: bytes of `memory`, and a `timeout` in seconds.

        `progress` is called on your thread about 20 times a second. What it raises cancels the search.
        """
        if progress is not None and not callable(progress):
            raise ArgumentError("progress must be a function")
        native = self._native.limit(
            None if threads is None else _values.natural("threads", threads, 1),
            None if memory is None else _values.natural("memory", memory, 1),
            None if timeout is None else _values.seconds("timeout", timeout),
            None if progress is None else lambda *parts: progress(Progress(*parts)),
        )
        return self._of(native)

    def solve(self, input: Input | None = None, /, **values: Any) -> Solution:
        """One case: from text, from a `pathlib.Path`, or from values by their names.

        A size may be left out if it is the length of an array. The search waits for your first question.

        >>> bestplay.game("labyrinth").solve(maze=["A.#", "..B"]).play
        ['D', 'R', 'R']
        >>> bestplay.game("flights").solve({"from": [1, 2], "to": [2, 3], "fare": [5, 7]}, cities=3).best
        12
        """
        if input is None or (not isinstance(input, str) and isinstance(input, Mapping)):
            named = [*(input or {}).items(), *values.items()]
            return Solution(self._native.case([(self._declared(name), value) for name, value in named]))
        if values:
            raise ArgumentError("an input is text, a path or values, but not two of these")
        cases = self._read(input)
        if len(cases) != 1:
            raise InputError(f"the input has {len(cases)} cases; `solve_all` takes any number")
        return Solution(cases[0])

    def solve_all(self, inputs: Input | Iterable[Input]) -> list[Solution]:
        """Every case of an input, or of several.

        >>> [each.best for each in bestplay.game("cf-520b").solve_all(["4 6", {"n": 10, "m": 1}])]
        [2, 9]
        """
        is_one = isinstance(inputs, (str, bytes, bytearray, Mapping))
        solutions: list[Solution] = []
        given: Iterable[Any] = inputs if isinstance(inputs, Iterable) and not is_one else [inputs]
        for each in given:
            solutions += [self.solve(each)] if isinstance(each, Mapping) else map(Solution, self._read(each))
        return solutions

    def check(self, input: Text, output: Text) -> Verdict:
        """Judges someone's output, and accepts any best play.

        >>> bool(bestplay.game("hide-and-seek").check("5 17", "4 2"))
        True
        """
        why = self._native.check(_contents("input", input), _contents("output", output))
        return Verdict(why is None, why or "")

    def generate(self, seed: int = 0, size: int | None = None) -> str:
        """A valid input, as `bestplay gen` draws it, whose sizes and numbers are within `size`."""
        size = None if size is None else _values.natural("size", size)
        return self._native.generate(_values.natural("seed", seed), size)

    def stress(
        self, function: Callable[..., object], *, seed: int = 0, size: int | None = None, duration: float = 2
    ) -> int:
        """Tests a function for `duration` seconds. Returns its runs, or raises `Counterexample`.

        If its parameters have the names of inputs, it gets their values, and otherwise the text.
        It returns the best score, `None` for no play, or the whole output as a `str` or a tuple.

        >>> try:
        ...     bestplay.game("boj-1697").stress(lambda n, k: abs(n - k), duration=60)
        ... except bestplay.Counterexample as found:
        ...     print(found.values)
        {'n': 0, 'k': 4}
        """
        size = None if size is None else _values.natural("size", size)
        seed = _values.natural("seed", seed)
        return stress(self._native, function, seed, size, _values.seconds("duration", duration))

    def _read(self, input: object) -> list[_native.Solution]:
        if not isinstance(input, str) and isinstance(input, os.PathLike):
            return self._native.read_file(_values.path(input))
        return self._native.read(_values.encoded("an input that is no path and no mapping", input))

    def _declared(self, name: object) -> str:
        """`from_` stands for `from`, which Python does not allow as a name."""
        given = _values.text("the name of an input", name)
        return given[:-1] if given.endswith("_") and given not in self.inputs else given

    def __repr__(self) -> str:
        return f"<bestplay.Rules {self.title!r}>"


def _written(value: int | bool | str) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)


def _contents(name: str, given: object) -> bytes:
    if not isinstance(given, os.PathLike):
        return _values.encoded(name, given)
    try:
        return Path(given).read_bytes()
    except (OSError, ValueError) as cause:
        raise FileError(f"cannot read {given}: {cause}") from cause


def game(name: str) -> Rules:
    """A game that comes with bestplay, by one of the names of `games()`."""
    return Rules._of(_native.Rules.named(_values.text("the name", name)))


def games() -> list[str]:
    """The names of the games that come with bestplay.

    >>> bestplay.games()[:3]
    ['checker', 'hide-and-seek', 'raiden']
    """
    return _native.names()


def load(path: str | os.PathLike[str]) -> Rules:
    """Reads and checks a rules file."""
    return Rules._of(_native.Rules.open(_values.path(path)))

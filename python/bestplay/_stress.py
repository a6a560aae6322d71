"""Makes a Python function look like a program, and its failure an exception."""

import inspect
import operator
from collections.abc import Callable
from typing import Any

from . import _native
from ._errors import ArgumentError, Counterexample


class _WrongScore(Exception):
    """Its text is the whole message."""


def stress(
    rules: _native.Rules, function: Callable[..., object], seed: int, size: int | None, duration: float
) -> int:
    __tracebackhide__ = True  # pytest then points at the caller.
    subject = _Subject(rules, function)
    runs, finding = rules.stress(subject.run, seed, size, duration)
    if finding is None:
        return runs
    text, expected, got, why = finding
    shown = {"on the input": text, "expected": expected, "got": got}
    error = Counterexample(why + "".join(f"\n{name}:\n{_cut(part)}" for name, part in shown.items() if part))
    error.message = why
    error.input = text
    error.expected = expected
    cases = rules.values(text.encode())
    error.values = dict(cases[0]) if len(cases) == 1 else None
    raised_on, cause = subject.raised
    raise error from (cause if raised_on == text else None)


def _cut(text: str) -> str:
    return text.rstrip() if len(text) <= 2000 else f"{text[:2000]} ... ({len(text)} characters in all)"


class _Subject:
    def __init__(self, rules: _native.Rules, function: Callable[..., object]) -> None:
        self.rules = rules
        self.function = function
        self.names = _names(function, rules.inputs())
        self.raised: tuple[str, Exception | None] = ("", None)

    def run(self, text: str) -> tuple[bool, bytes]:
        """Whether there is an output, and then that or the reason."""
        arguments = self._arguments(text)
        try:
            results = [self.function(*by_place, **by_name) for by_place, by_name in arguments]
        except Exception as cause:
            self.raised = (text, cause)
            return False, f"it raised {type(cause).__name__}: {cause}".encode(errors="replace")
        try:
            return True, self._output(text, results).encode(errors="replace")
        except _WrongScore as wrong:
            return False, str(wrong).encode()

    def _arguments(self, text: str) -> list[tuple[list[str], dict[str, object]]]:
        """Those of each call."""
        if self.names is None:
            return [([text], {})]
        cases = map(dict, self.rules.values(text.encode()))
        return [([], {parameter: case[name] for parameter, name in self.names.items()}) for case in cases]

    def _output(self, text: str, results: list[object]) -> str:
        if not any(map(_is_score, results)):
            return "\n".join(map(_written, results))
        solutions = self.rules.read(text.encode())
        if len(solutions) != len(results):
            raise ArgumentError(
                "an input has several cases, so a function of its text must return the output"
            )
        return "\n".join(map(_judged, results, solutions))


def _is_score(result: object) -> bool:
    return result is None or (hasattr(result, "__index__") and not hasattr(result, "__len__"))


def _written(result: Any) -> str:
    result = result.tolist() if hasattr(result, "tolist") else result
    return " ".join(map(_written, result)) if isinstance(result, (list, tuple)) else str(result)


def _judged(result: Any, solution: _native.Solution) -> str:
    """The output that a result stands for. A right score stands for the whole answer."""
    if not _is_score(result) or solution.has_each():
        return _written(result)
    answer = solution.answer() or ""
    number = None if result is None else operator.index(result)
    if answer.split() == [str(number)]:
        return answer
    if solution.score_names():
        scores = solution.scores()
        best = scores[0] if scores else None
        right = "no play ends the game" if best is None else f"the best is {best}"
        if number == best:
            return answer
    else:
        right = f"the answer is {answer.strip()}"
        if number == solution.count():
            return answer
    raise _WrongScore(f"it returned {number}, but {right}")


def _names(function: Callable[..., object], inputs: list[str]) -> dict[str, str] | None:
    """For each parameter, the input that it takes; or `None` if the function takes the text."""
    if not callable(function):
        raise ArgumentError(f"a function was expected, not {type(function).__name__}")
    try:
        signature = inspect.signature(function)
    except ValueError:
        return None
    names: dict[str, str] = {}
    for parameter in signature.parameters.values():
        name = parameter.name if parameter.name in inputs else parameter.name.removesuffix("_")
        if parameter.kind is parameter.VAR_KEYWORD:
            names.update({other: other for other in inputs if other not in names.values()})
        elif name in inputs and parameter.kind is not parameter.POSITIONAL_ONLY:
            names[parameter.name] = name
    try:
        if names or not signature.parameters:
            signature.bind(**names)
        else:
            signature.bind("")
    except TypeError:
        wanted = f"the text of an input, or values by these names: {', '.join(inputs)}"
        raise ArgumentError(f"the function must take {wanted}") from None
    return names if names or not signature.parameters else None

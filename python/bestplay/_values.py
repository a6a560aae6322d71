"""Brings arguments into the few forms that the native module takes."""

import numbers
import operator
import os
from collections.abc import Sequence
from decimal import Decimal
from typing import Any

from ._errors import ArgumentError, FileError, InputError


def plain(name: str, value: Any) -> object:
    """An `int`, a `str` or a `list` for a value that is none of these, such as a NumPy array or a `float`."""
    if hasattr(value, "tolist"):
        return value.tolist()
    if isinstance(value, Sequence) and not isinstance(value, (bytes, bytearray)):
        return list(value)
    if hasattr(value, "__index__"):
        return operator.index(value)
    if isinstance(value, (float, Decimal)):
        return format(Decimal(str(value)), "f")
    kind = type(value).__name__
    raise InputError(f"`{name}` holds a {kind}, where numbers, strings or lists were expected")


def integer(name: str, value: Any) -> int:
    try:
        return operator.index(value)
    except TypeError:
        raise ArgumentError(f"{name} must be a whole number, not {type(value).__name__}") from None


def natural(name: str, value: object, least: int = 0) -> int:
    number = integer(name, value)
    if not least <= number < 2**64:
        raise ArgumentError(f"{name} must be from {least} up, and fit 64 bits")
    return number


def seconds(name: str, value: object) -> float:
    if not isinstance(value, numbers.Real) or value <= 0 or value != value:
        raise ArgumentError(f"{name} must be a number of seconds above 0")
    return float(value) if value < 1e18 else float("inf")


def text(name: str, value: object) -> str:
    """A lone surrogate becomes a `?`, which a message can then point at."""
    if not isinstance(value, str):
        raise ArgumentError(f"{name} must be a str, not {type(value).__name__}")
    return value.encode(errors="replace").decode()


def encoded(name: str, value: object) -> bytes:
    if isinstance(value, (bytes, bytearray)):
        return bytes(value)
    return text(name, value).encode()


def path(value: object) -> str:
    if not isinstance(value, (str, os.PathLike)):
        raise ArgumentError(f"a path was expected, not {type(value).__name__}")
    try:
        return os.fsdecode(os.fsencode(value))
    except UnicodeError as cause:
        raise FileError(f"no file can have the name {os.fspath(value)!r}") from cause


def moves(value: object) -> str:
    """Labels as one text."""
    if isinstance(value, Sequence) and not isinstance(value, (str, bytes)):
        return text("moves", " ".join(map(str, value)))
    return text("moves", value)

"""The values that a sweep tried, which may be anything: as text, JSON, an array or a cell."""

from collections.abc import Mapping
from decimal import Decimal
from fractions import Fraction
from math import isfinite, isnan, nan
from typing import Any

import numpy as np
from numpy.typing import NDArray

from casino.core import Game, Strategy
from casino.core._saving import files
from casino.core.strategy import describe


def value_text(value: Any) -> str:
    """A value that was tried, on one line."""
    if isinstance(value, float | Decimal):
        return f"{value:.12g}" if isinstance(value, float) else f"{value:f}"
    plays = callable(value) or isinstance(value, Strategy) or hasattr(value, "play")
    return (
        describe(value) if plays and not isinstance(value, Game) else " ".join(str(value).split())
    )


def point_text(point: Mapping[str, Any]) -> str:
    return ", ".join(f"{name} {value_text(value)}" for name, value in point.items())


def as_json(value: Any) -> Any:
    """A value that was tried, as JSON can hold it."""
    as_it_is = isinstance(value, int | str | None) or (isinstance(value, float) and isfinite(value))
    return value if as_it_is else value_text(value)


def as_column(values: list[Any]) -> NDArray[Any]:
    """Numbers as numbers, where all of them are; and anything else as text."""
    if all(isinstance(each, int) for each in values):
        return np.array(values)
    if all(isinstance(each, int | float | Decimal | Fraction | None) for each in values):
        return np.array([nan if each is None else float(each) for each in values])
    return np.array([value_text(each) for each in values])


def as_cell(value: Any) -> Any:
    """For a CSV: a number as it is, and text such that no spreadsheet runs it."""
    if isinstance(value, float):
        return "" if isnan(value) else int(value) if value.is_integer() else value
    if isinstance(value, int | Decimal):
        return value_text(value)
    return "" if value is None else files.text_cell(value_text(value))

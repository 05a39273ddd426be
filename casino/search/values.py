"""Showing the values that a sweep tried, of any type: as text, JSON, an array or a CSV cell."""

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
    if isinstance(value, float):
        return f"{value:.12g}"
    if isinstance(value, Decimal):
        return f"{value:f}"
    is_strategy = callable(value) or isinstance(value, Strategy) or hasattr(value, "play")
    if is_strategy and not isinstance(value, Game):
        return describe(value)
    return " ".join(str(value).split())


def point_text(point: Mapping[str, Any]) -> str:
    """A point on one line: ``stake 10, target 200``."""
    return ", ".join(f"{name} {value_text(value)}" for name, value in point.items())


def as_json(value: Any) -> Any:
    """A value as it is, if JSON can hold it; otherwise its text."""
    if isinstance(value, int | str | None):
        return value
    if isinstance(value, float) and isfinite(value):
        return value
    return value_text(value)


def as_column(values: list[Any]) -> NDArray[Any]:
    """An array of numbers, if all of the values are numbers or ``None``; otherwise one of text."""
    if all(isinstance(value, int) for value in values):
        return np.array(values)
    if all(isinstance(value, int | float | Decimal | Fraction | None) for value in values):
        return np.array([nan if value is None else float(value) for value in values])
    return np.array([value_text(value) for value in values])


def as_cell(value: Any) -> Any:
    """A value for a CSV file. Text is escaped, so that no spreadsheet runs it as a formula."""
    if value is None:
        return ""
    if isinstance(value, float):
        if isnan(value):
            return ""
        return int(value) if value.is_integer() else value
    if isinstance(value, int | Decimal):
        return value_text(value)
    return files.text_cell(value_text(value))

"""Telling a sustained fall from a bad moment.

Windows are counted in questions, not in hours, so the test suits ten a day or a million.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

# A fall lasts for the latest windows, each of them, and as many go before it.
WINDOWS = 3
SMALLEST_WINDOW = 10
_MOST_WINDOWS = 60
# In standard errors. Many starts are tried, so the usual 2 would often cry wolf.
_SURE = 3.5
_LEAST_RISE = 0.05
_SLOWER, _LEAST_SECONDS = 1.5, 0.5

Series = NDArray[np.float64]


class Change(NamedTuple):
    before: float
    since: float
    # Of the series, counted from its end.
    length: int


def rise_in_share(events: Sequence[float]) -> Change | None:
    """`events` has a 1 for each that went badly and a 0 for each other, oldest first."""
    series = np.asarray(events, dtype=np.float64)
    rises = []
    for length in _lengths(series):
        change = Change(series[:-length].mean(), series[-length:].mean(), length)
        lowest = min(window.mean() for window in _latest_windows(series))
        if min(change.since, lowest) >= change.before + _LEAST_RISE:
            error = series.std() * np.sqrt(1 / length + 1 / (len(series) - length))
            rises.append(((change.since - change.before) / error, change))
    certainty, rise = max(rises, default=(0, None))
    return rise if certainty >= _SURE else None


def rise_in_median(seconds: Sequence[float]) -> Change | None:
    series = np.asarray(seconds, dtype=np.float64)
    if not _lengths(series):
        return None
    # The rise began where questions about as slow as the latest became common.
    latest = min(float(np.median(window)) for window in _latest_windows(series))
    rise = rise_in_share((series >= latest / _SLOWER).tolist())
    if rise is None:
        return None
    before, since = np.median(series[: -rise.length]), np.median(series[-rise.length :])
    is_slower = min(since, latest) >= max(before * _SLOWER, before + _LEAST_SECONDS)
    return Change(float(before), float(since), rise.length) if is_slower else None


def _window(series: Series) -> int:
    return max(SMALLEST_WINDOW, len(series) // _MOST_WINDOWS)


def _lengths(series: Series) -> range:
    least = WINDOWS * _window(series)
    return range(least, len(series) - least + 1, _window(series))


def _latest_windows(series: Series) -> list[Series]:
    return np.split(series[-WINDOWS * _window(series) :], WINDOWS)

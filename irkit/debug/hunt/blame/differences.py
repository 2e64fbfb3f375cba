"""Where a run shows something that a run of the input does not allow."""

from __future__ import annotations

import re
from itertools import zip_longest
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from irkit.debug.hunt.blame.behavior import spell
from irkit.interpret import AssertionFailed
from irkit.support.wording import shorten

if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from irkit.debug.hunt.blame.behavior import Behavior

MAX_DIFFERENCES = 100
_ADDRESS = re.compile(r"(?<=base@ = )0x[0-9a-f]+")
_NUMBER = re.compile(r"(-?(?:[0-9]+(?:\.[0-9]*)?(?:e[-+]?[0-9]+)?|\bnan\b|\binf\b))")
_MARGIN = 4
"""How many times as far as any of a few nudged runs a float may be from the expected one."""
_LAST_PRINTED_DIGIT = 1.01e-5
"""Of six, relatively."""


class Difference(NamedTuple):
    where: str
    expected: str
    actual: str


class Slack(NamedTuple):
    """Other runs that the input allows. They show how far each number may move."""

    nudged: Sequence[Behavior] = ()
    shifted: Sequence[Behavior] = ()
    """What differs in these comes from a clock or an address, and may be anything."""


NO_SLACK = Slack()


def _leaves(where: str, value: Any) -> Iterator[tuple[str, Any]]:
    if isinstance(value, tuple):
        for position, member in enumerate(value):
            yield from _leaves(f"{where}[{position}]", member)
    else:
        yield where, value


def numbers_of(behavior: Behavior) -> dict[str, Any]:
    """All the scalars and arrays that it leaves, by where they are."""
    named = [(f"result {n}", value) for n, value in enumerate(behavior.values)]
    named += [(k if isinstance(k, str) else f"argument {k}", x) for k, x in behavior.memory.items()]
    return dict(leaf for pair in named for leaf in _leaves(*pair))


def _is_same(a: Any, b: Any) -> Any:
    """All NaNs are alike, and the two zeros are not."""
    if "c" in (a.dtype.kind, b.dtype.kind):
        return _is_same(a.real, b.real) & _is_same(a.imag, b.imag)
    if a.dtype.kind == b.dtype.kind == "f":
        return ((a == b) & (np.signbit(a) == np.signbit(b))) | ((a != a) & (b != b))
    return np.asarray(a == b, bool)


def _distance(a: Any, b: Any) -> Any:
    """Infinite between a number and a NaN."""
    wide = complex if "c" in (a.dtype.kind, b.dtype.kind) else float
    apart = np.abs(a.astype(wide) - b.astype(wide))
    return np.where(_is_same(a, b), 0, np.where(apart == apart, apart, np.inf))


def _split(value: Any) -> tuple[Any, Any]:
    """The numbers, and which are poison."""
    if value is None:
        return np.zeros(()), np.ones((), bool)
    return np.asarray(np.ma.getdata(value)), np.ma.getmaskarray(value)


def _is_wrong(
    expected: Any, actual: Any, tolerance: float, nudged: Sequence[Any], shifted: Sequence[Any]
) -> Any:
    """For each element. Poison may become anything."""
    (wanted, is_free), (got, is_poison) = _split(expected), _split(actual)
    is_fine = _is_same(wanted, got)
    if not is_fine.all():
        is_float, spread = wanted.dtype.kind in "fc", np.zeros(wanted.shape)
        for others, is_bounded in (nudged, True), (shifted, False):
            for other, is_lost in map(_split, others):
                if other.shape == wanted.shape:
                    is_free = (
                        is_free | is_lost | (False if is_bounded else ~_is_same(wanted, other))
                    )
                    is_fine |= _is_same(other, got)
                    spread = np.maximum(spread, _distance(wanted, other))
        if is_float:
            spread *= _MARGIN
            if tolerance:
                size = np.maximum(np.maximum(abs(wanted), abs(got)).astype(float), 1)
                spread = np.maximum(spread, tolerance * np.where(np.isfinite(size), size, 0))
        is_fine |= (spread > 0) & (_distance(wanted, got) <= spread)
    return ~is_free & (is_poison | ~is_fine)


def _in_numbers(
    expected: Behavior, actual: Behavior, tolerance: float, slack: Slack
) -> Iterator[Difference]:
    got = numbers_of(actual)
    others = [list(map(numbers_of, runs)) for runs in slack]
    for where, wanted in numbers_of(expected).items():
        if wanted is None or (where.startswith("@") and actual.is_external):
            continue
        if (other := got.get(where)) is None:
            yield Difference(
                where, shorten(spell(wanted), 200), "poison" if where in got else "nothing"
            )
        elif np.shape(wanted) != np.shape(other):
            yield Difference(where, f"shape {np.shape(wanted)}", f"shape {np.shape(other)}")
        else:
            nudged, shifted = ([run[where] for run in runs if where in run] for runs in others)
            with np.errstate(all="ignore"):
                is_wrong = _is_wrong(wanted, other, tolerance, nudged, shifted)
            for index in map(tuple, np.argwhere(is_wrong)[:MAX_DIFFERENCES]):
                pair = (side[index] if index else side for side in (wanted, other))
                shown = (spell(None if x is np.ma.masked else x) for x in pair)
                yield Difference(where + "".join([f"[{n}]" for n in index]), *shown)


def _may_be_cut(number: str) -> bool:
    """Whether it has as many digits as a float is printed with."""
    return len(re.sub("e.*|[-.]", "", number).lstrip("0")) > 4 and "." in number


def _reads_alike(
    expected: str, actual: str, tolerance: float, others: Sequence[Sequence[str]]
) -> bool:
    """`others` are the same line in the nudged runs, and in the shifted ones."""
    wanted, got = _NUMBER.split(expected), _NUMBER.split(actual)
    if wanted[::2] != got[::2]:
        return actual in others[0] or any(line != expected for line in others[1])
    pairs = list(zip(wanted[1::2], got[1::2], strict=True))
    if any(a != b and float(a) == float(b) != 0 for a, b in pairs):  # integers past 53 bits
        return False
    splits = (map(_NUMBER.split, lines) for lines in others)
    nudged, shifted = (
        [np.array(x[1::2], float) for x in lines if x[::2] == got[::2]] for lines in splits
    )
    numbers = np.array(wanted[1::2], float)
    with np.errstate(all="ignore"):
        if nudged:  # a nudge seldom shows in six digits, but it may
            is_cut = np.array([_may_be_cut(a) or _may_be_cut(b) for a, b in pairs])
            nudged.append(numbers * (1 + is_cut * _LAST_PRINTED_DIGIT / _MARGIN))
        return not _is_wrong(numbers, np.array(got[1::2], float), tolerance, nudged, shifted).any()


def _in_output(expected: str, actual: str, tolerance: float, slack: Slack) -> Iterator[Difference]:
    def lines(text: str) -> list[str]:
        return _ADDRESS.sub("...", text).splitlines()

    if expected == actual:
        return
    others = [[lines(run.output) for run in runs] for runs in slack]
    for number, (a, b) in enumerate(zip_longest(lines(expected), lines(actual))):
        alike = [[run[number] for run in runs if number < len(run)] for runs in others]
        if a != b and (a is None or b is None or not _reads_alike(a, b, tolerance, alike)):
            shown = ("nothing" if line is None else shorten(line, 200) for line in (a, b))
            yield Difference(f"printed line {number + 1}", *shown)


def _ending(behavior: Behavior) -> str:
    return "returns" if behavior.error is None else behavior.error.diagnostics[0].message


def _stops_itself(behavior: Behavior) -> bool:
    return isinstance(behavior.error, AssertionFailed)


def differences(
    expected: Behavior, actual: Behavior, tolerance: float, slack: Slack = NO_SLACK
) -> Iterator[Difference]:
    output = actual.output
    if _stops_itself(expected) and _stops_itself(actual):
        output = output[: len(expected.output)]  # lowered, an assertion prints its message
    elif expected.error or actual.error:
        could = (
            _stops_itself(run) if _stops_itself(actual) else not (run.error or actual.error)
            for run in slack.nudged
        )
        if not any(could):
            yield Difference("the run", _ending(expected), _ending(actual))
        return
    yield from _in_numbers(expected, actual, tolerance, slack)
    if not (expected.is_external or actual.is_external):
        yield from _in_output(expected.output, output, tolerance, slack)

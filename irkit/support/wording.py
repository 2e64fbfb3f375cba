"""Phrases that graphs and views share."""

from collections.abc import Collection, Sequence


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def shorten(text: str, width: int) -> str:
    return text if len(text) <= width else text[: width - 3] + "..."


def columns(rows: Sequence[Sequence[str]], right: Collection[int] = ()) -> list[str]:
    """Lines of a table. The columns with numbers in `right` are aligned that way."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    pads = [str.rjust if number in right else str.ljust for number in range(len(widths))]
    return [
        "  ".join([pad(x, n) for pad, x, n in zip(pads, row, widths, strict=True)]).rstrip()
        for row in rows
    ]

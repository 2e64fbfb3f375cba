"""Decorators that say when a `verify` runs."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, TypeVar

Hook = TypeVar("Hook", bound=Callable[..., None])

run_memo: ContextVar[dict[object, Any] | None] = ContextVar("run_memo", default=None)
"""What checks have worked out within `unchanging`."""


@contextmanager
def unchanging() -> Iterator[None]:
    """For a verification, or other work that adds, moves and erases no op."""
    token = run_memo.set({})
    try:
        yield
    finally:
        run_memo.reset(token)


def signature_only(verify: Hook) -> Hook:
    """For a check that reads only operand types, result types and declared attributes.

    It runs once for each distinct signature instead of once for each op. It may count the op's
    regions and successors, but must not look at them, or at where a value comes from.
    """
    verify.signature_only = True  # type: ignore[attr-defined]
    return verify


def runs_first(verify: Hook) -> Hook:
    """For a check of structure, which runs before the fields' constraints are checked."""
    verify.stage = -1  # type: ignore[attr-defined]
    return verify


def runs_last(verify: Hook) -> Hook:
    """For a check in a base that relies on the op's own `verify` having passed."""
    verify.stage = 1  # type: ignore[attr-defined]
    return verify

"""The doubly linked list that holds ops in a block and blocks in a region.

These functions keep no record and no use lists, which is what replay and parsing need.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from collections.abc import Callable


def link(node: Any, container: Any, before: Any) -> None:
    previous = container._last if before is None else before._prev
    node._parent, node._prev, node._next = container, previous, before
    if previous is None:
        container._first = node
    else:
        previous._next = node
    if before is None:
        container._last = node
    else:
        before._prev = node


def unlink(node: Any) -> None:
    container, previous, following = node._parent, node._prev, node._next
    if previous is None:
        container._first = following
    else:
        previous._next = following
    if following is None:
        container._last = previous
    else:
        following._prev = previous
    node._parent = node._prev = node._next = None


def nodes(container: Any) -> list[Any]:
    found = []
    node = container._first
    while node is not None:
        found.append(node)
        node = node._next
    return found


def preorder(root: Any, blocks_of: Callable[[Any], list[Any]] = nodes) -> list[Any]:
    """An op and all in it, outer ones first. `blocks_of` puts the blocks of a region in order."""
    found = [root]
    resume = [b._first for region in root._regions for b in blocks_of(region)][::-1]
    while resume:
        op = resume.pop()
        while op is not None:
            found.append(op)
            if op._regions:
                resume.append(op._next)
                resume += [b._first for region in op._regions for b in blocks_of(region)][::-1]
                break
            op = op._next
    return found

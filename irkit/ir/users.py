"""Which ops use a value or branch to a block, each once and the oldest first.

A few are a tuple, which takes a quarter of the room of a dictionary. More are a dictionary's keys,
so that adding and dropping one take constant time however many there are.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from irkit.ir.op import Op

    Users = tuple[Op, ...] | dict[Op, None]

FEW = 12
"""Fewer than this are a tuple."""


def add_user(used: Any, op: Op) -> None:
    users = used._users
    if type(users) is dict:
        users[op] = None
    elif op not in users:
        users += (op,)
        used._users = users if len(users) < FEW else dict.fromkeys(users)


def add_users(used: Any, users: Users) -> None:
    """It may keep `users`, which must belong to nothing else."""
    if not used._users:
        used._users = users
        return
    for op in users:
        add_user(used, op)


def drop_user(used: Any, op: Op) -> None:
    users = used._users
    if op not in users:
        return
    if len(users) == 1:
        used._users = ()
    elif type(users) is tuple:
        at = users.index(op)
        used._users = users[:at] + users[at + 1 :]
    else:
        del users[op]
        if len(users) < FEW:
            used._users = tuple(users)

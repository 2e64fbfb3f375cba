"""The two ways for an editor's questions to reach an `Assistant`: a kernel's comm, and a pipe."""

from __future__ import annotations

import json
import sys
from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from irkit_widgets.language import Assistant

COMM = "irkit.language"


@cache
def _assistant() -> Assistant:
    from irkit_widgets.language import Assistant

    return Assistant()


def serve_in_kernel() -> None:
    """The comm is not announced, since a front end without the extension would object to it."""
    import comm

    if COMM in comm.get_comm_manager().comms:
        return
    line = comm.create_comm(target_name=COMM, comm_id=COMM, primary=False)
    line.on_msg(lambda message: line.send(_assistant().answer(message["content"]["data"])))
    comm.get_comm_manager().register_comm(line)


if __name__ == "__main__":
    answers, sys.stdout = sys.stdout, sys.stderr
    for question in sys.stdin:
        print(json.dumps(_assistant().answer(json.loads(question))), file=answers, flush=True)

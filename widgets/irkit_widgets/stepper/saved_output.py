"""What a notebook keeps of a stepper, so that it steps without its kernel."""

from __future__ import annotations

from typing import TYPE_CHECKING

from irkit_widgets.stepper.recording import VERSION, Limits, Recording, TooLarge

if TYPE_CHECKING:
    from collections.abc import Callable, Mapping, Sequence

    from irkit.debug.trace.protocol import Step, Trace

# The reader waits for a recording, so these keep it under about a second.
LIMITS = Limits(steps=500, lines=50_000, ops=3000)
MAX_LOG_BYTES = 300_000
MAX_BYTES = 500_000

_ADVICE = "trace.save_html(path) holds more."


def _check_size(trace: Trace) -> None:
    """From what is known without reading or printing anything."""
    runs = trace.passes
    if any(run.is_printed for run in runs):
        if sum([run.size for run in runs]) > MAX_LOG_BYTES:
            raise TooLarge(f"{MAX_LOG_BYTES // 1000} kB of dumps")
        return
    ops = [run.op_counts()[0] for run in runs[:1]] + [x.op_counts()[1] for x in runs if x.changed]
    if sum(filter(None, ops)) > LIMITS.ops:
        raise TooLarge(f"{LIMITS.ops:,} ops, summed over the passes that change them")


def saved_output(
    trace: Trace,
    flagged: Mapping[int, Sequence[int | None]],
    place: tuple[int, int | None],
    opening: Mapping[str, object],
) -> dict[str, object]:
    """With all the rewrites if they fit, or else with those at fault and the one on show."""

    def record(listed: Callable[[Step], Sequence[int]]) -> str:
        recording = Recording(LIMITS._replace(ops=LIMITS.lines))  # `_check_size` is the bound
        position = recording.add(trace, listed, flagged).position_of(*place)
        packed = recording.packed(place=[place[0], position], **opening)
        if len(packed) > MAX_BYTES:
            raise TooLarge(f"{MAX_BYTES // 1000} kB")
        return packed

    def marked(run: Step) -> list[int]:
        number = trace.passes.index(run)
        chosen = {*flagged.get(number, ()), place[1] if number == place[0] else None}
        return sorted([index for index in chosen if index is not None])

    saved: dict[str, object] = {"version": VERSION}
    try:
        _check_size(trace)
        try:
            return saved | {"stepper": record(lambda run: range(run.rewrite_count))}
        except TooLarge as limit:
            if not any(run.rewrite_count for run in trace.passes):
                raise
            note = f"It steps by pass: its rewrites are past the limit of {limit}. {_ADVICE}"
            return saved | {"stepper": record(marked), "note": note}
    except TooLarge as limit:
        return saved | {"note": f"It does not step: it is past the limit of {limit}. {_ADVICE}"}
    except Exception as error:  # as from the printer of a user's op, at a step that is not on show
        return saved | {"note": f"It does not step: {type(error).__name__}: {error}"}

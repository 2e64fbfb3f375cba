"""The stepper as one HTML file, in which a script plays the kernel."""

from __future__ import annotations

from contextlib import suppress
from typing import TYPE_CHECKING

from irkit import ir
from irkit.formats.files import write_text
from irkit_widgets.base.assets import assets
from irkit_widgets.stepper.failure import rewrites_at_fault
from irkit_widgets.stepper.recording import Limits, Recording, TooLarge

if TYPE_CHECKING:
    import os

    from irkit.debug.trace.protocol import Trace

LIMITS = Limits(steps=5000, lines=1_000_000, ops=200_000)

_PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy"
  content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline' blob:">
<title>irkit trace</title>
<style>{style}</style>
<body>
<noscript>This page needs JavaScript to step through the trace.</noscript>
<script id="trace" type="text/plain">{data}</script>
<script type="module">{script}</script>
"""


def _record(trace: Trace, rewrites: bool) -> str:
    def add(each: Trace) -> None:
        flagged = {len(each.passes) - 1: rewrites_at_fault(each)} if rewrites else {}
        recording.add(each, lambda run: range(run.rewrite_count * rewrites), flagged)

    recording = Recording(LIMITS)
    try:
        add(trace)
    except TooLarge as limit:
        advice = "trace fewer passes or a smaller module: irkit.reduce can shrink one"
        if rewrites and any(run.rewrite_count for run in trace.passes):
            advice = "save only the passes, with rewrites=False or --passes-only"
        error = ir.Diagnostic(f"this trace is too large for a page, which holds up to {limit}")
        raise ir.Error(error.suggest(advice)) from None
    with suppress(TooLarge):  # the other compilations go along as far as there is room
        for number in range(len(trace.compilations)):
            if number != trace.compilation:
                add(trace.compilations[number])
    return recording.packed()


def save_page(trace: Trace, path: str | os.PathLike[str], rewrites: bool) -> None:
    script, style = assets("stepper/page.js")
    write_text(path, _PAGE.format(style=style, data=_record(trace, rewrites), script=script))

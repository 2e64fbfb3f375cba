"""Fills in `irkit.support.hooks.views`: which view each of irkit's objects displays as."""

from __future__ import annotations

from contextlib import suppress
from typing import TYPE_CHECKING, Any, cast

from IPython.display import display

from irkit import ir
from irkit.debug import progress
from irkit.debug.diffing.diff import Diff
from irkit.debug.hunt.blame.report import Blame
from irkit.debug.hunt.compare import Comparison
from irkit.debug.hunt.leftovers import Leftovers
from irkit.debug.hunt.why_not import Explanation
from irkit.debug.trace.protocol import Trace
from irkit.debug.trace.search import Changes, Table
from irkit.present import holds_plan
from irkit_widgets.base import static
from irkit_widgets.base.cell_progress import progress_bar
from irkit_widgets.base.diff_rows import DiffRows
from irkit_widgets.base.rows import Row
from irkit_widgets.blame import BlameView
from irkit_widgets.comparison import ComparisonView
from irkit_widgets.listing import ListingView
from irkit_widgets.listing.errors import render_error as traceback
from irkit_widgets.report import Report
from irkit_widgets.stepper import Stepper
from irkit_widgets.stepper.page import save_page
from irkit_widgets.stepper.static import change_rows, table_rows

if TYPE_CHECKING:
    from collections.abc import Callable

    from irkit.debug.hunt.watch.watch import Watch
    from irkit.formats.substrait.engine import Engine
    from irkit.present.plan.diff import PlanComparison
    from irkit_widgets.base.lifetime import Transient
    from irkit_widgets.plan import PlanView

__all__ = [
    "announce",
    "bundle",
    "plan_view",
    "progress_bar",
    "save_page",
    "traceback",
    "watch_view",
]


def plan_view(module: ir.Op, engine: Engine | None = None) -> PlanView:
    from irkit_widgets.plan import PlanView  # loads protobuf

    return PlanView(module, engine)


def announce(clean_verdict: Blame) -> None:
    """`blame` gives None, which would show nothing."""
    rows = [Row([("added strong", f"✓ {clean_verdict.headline}")])]
    rows += [Row([("muted", line)]) for line in clean_verdict.details]
    display(static.fallbacks(rows), raw=True)  # type: ignore[no-untyped-call]


def watch_view(watch: Watch) -> Transient:
    from irkit_widgets.watch import WatchView  # loads NumPy

    return WatchView(watch)


def _op_view(op: ir.Op) -> Transient:
    if holds_plan(op):
        with suppress(ir.Error):  # an invalid or huge plan is still a listing
            return plan_view(op)
    return ListingView(op)


def _trace_view(trace: Trace) -> Transient:
    with progress.shown_under_cell("Working out the first diff"):
        return Stepper(trace)


def _comparison_view(comparison: Comparison) -> Transient:
    if not getattr(comparison, "operators_differ", False):
        return ComparisonView(comparison)
    from irkit_widgets.plan.diff import PlanDiffView

    return PlanDiffView(cast("PlanComparison", comparison))


_VIEWS: dict[type, Callable[[Any], Transient]] = {
    ir.Op: _op_view,
    Trace: _trace_view,
    Blame: BlameView,
    Comparison: _comparison_view,
    Explanation: Report.of_explanation,
    Leftovers: Report.of_leftovers,
}


def bundle(subject: object) -> Any:
    if isinstance(subject, Diff):
        return {"text/html": static.to_html(static.excerpt(DiffRows(subject)))}
    if isinstance(subject, Table):
        return static.fallbacks(table_rows(subject))
    if isinstance(subject, Changes):
        return static.fallbacks(change_rows(subject))
    view = next(_VIEWS[cls] for cls in type(subject).__mro__ if cls in _VIEWS)
    return view(subject)._repr_mimebundle_()

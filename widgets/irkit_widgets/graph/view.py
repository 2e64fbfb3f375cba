"""The graph of an op, to pan, zoom, search and slice."""

from __future__ import annotations

from base64 import b64encode
from functools import cache, partial
from html import escape
from typing import TYPE_CHECKING, Any, get_args

import anywidget
import traitlets

from irkit import ir
from irkit.formats.files import write_text
from irkit.ir.bulk import building, deep_recursion
from irkit.ir.seals import outermost
from irkit.present.graph import draw
from irkit.present.graph.calls import function_of, functions_in
from irkit.present.graph.diagram import Subject, op_of
from irkit.present.graph.drawing import Kind
from irkit.present.graph.links import CallLinks, ValueLinks
from irkit.present.graph.nesting import headline
from irkit.present.graph.search import searched_lines
from irkit.present.graph.selection import Outlook, Sizes
from irkit.present.graph.slices import Direction, Slice, call_slice, value_slice
from irkit.present.numbering import LazyNames
from irkit.support.errands import Errand
from irkit.support.wording import count, shorten
from irkit.text.write.printer import PrintOptions
from irkit_widgets.base.ahead import MANY_OPS, await_work
from irkit_widgets.base.assets import assets
from irkit_widgets.base.live import LiveView
from irkit_widgets.graph.picture import picture, summary
from irkit_widgets.graph.saving import file_name, whole_slice
from irkit_widgets.listing import ListingView
from irkit_widgets.listing.folded_rows import matching_lines
from irkit_widgets.listing.text import Forms

if TYPE_CHECKING:
    import os
    from collections.abc import Iterator

    import graphviz

_READING_THE_OP = ("_click", "_toggle", "_move", "_slice", "_escape", "_next_match", "_work_ahead")


class GraphView(LiveView):
    """The browser knows nodes, clusters and lines by the names that a `Diagram` gives them."""

    _esm, _css = assets("graph/view.js")
    requests = ("_set", "_save", "_catch_up", *_READING_THE_OP)
    _root: ir.Op

    kind = traitlets.Enum[Kind](get_args(Kind), "data").tag(sync=True)
    selected = traitlets.Int(None, allow_none=True, help="The `op.id` of the chosen op.")
    query = traitlets.Unicode(help="The text to search for.").tag(sync=True)
    focus = traitlets.Any(None, help="The value or op whose slice is drawn, or None for all.")
    direction = traitlets.Enum[Direction](get_args(Direction), "both")
    listing = traitlets.Bool(False, help="Show the listing beside the graph.").tag(sync=True)
    opened: traitlets.Dict[int, bool] = traitlets.Dict(
        help="Ops to open (True) or collapse (False), by `op.id`."
    )
    _picture = traitlets.Dict().tag(sync=True)
    _marks = traitlets.Dict().tag(sync=True)
    _beside = anywidget.WidgetTrait().tag(sync=True)

    def __init__(
        self, op: ir.Op, kind: Kind = "data", max_ops: int = 200, listing: bool = False
    ) -> None:
        if max_ops < 1:
            raise ValueError(f"max_ops must be at least 1, but is {max_ops}")
        if kind not in get_args(Kind):
            raise ValueError(f"kind must be 'data', 'control' or 'calls', but is {kind!r}")
        super().__init__(op, kind=kind)
        self._max_ops = max_ops
        self._chosen: Subject | None = None
        self._pinned: ir.Op | None = None
        self._forget()
        self.observe(self._on_scope, ["kind", "focus", "direction"])
        self.listing = listing
        self._show()

    def _forget(self) -> None:
        op = self._root
        self._names, self._forms = LazyNames(op), Forms(op)
        self._sizes, self._value_links, self._call_links = Sizes(), ValueLinks(), CallLinks(op)
        self._text = Errand(partial(searched_lines, op, self._names))
        self._only: Slice | set[Subject] | None = None
        self._matches: list[Subject] = []
        self._drawn: object = None
        self._scope: object = None
        self._ops = cache(lambda: {inner.id: inner for inner in op.walk()})

    def _start_over(self) -> None:
        self._forget()
        self._chosen = self._chosen if self._remains(self._chosen) else None
        self._pinned = self._pinned if self._remains(self._pinned) else None
        if not self._remains(self.focus):
            self.focus = None
        with deep_recursion(), building():
            self._find_slice()
            self._search()
        self._show()

    def _remains(self, subject: Subject | None) -> bool:
        if isinstance(subject, ir.BlockArgument) and subject not in subject.block.arguments:
            return False
        return subject is not None and outermost(subject) is outermost(self._root)

    @traitlets.observe("_freshness")
    def _keep_in_step(self, _: object) -> None:
        """The graph and the listing beside it are shown anew together."""
        if self._beside and self._freshness == "renewed":
            self._catch_up()
            self._beside._catch_up()

    def _serve(self, method: str, arguments: list[Any]) -> Any:
        if method in _READING_THE_OP and self._is_outdated:
            self._freshness = "outdated"
            return None
        return super()._serve(method, arguments)

    @property
    def digraph(self) -> graphviz.Digraph:
        return self._drawing.digraph

    @property
    def svg(self) -> str:
        return self._drawing.svg

    def save_svg(self, path: str | os.PathLike[str]) -> None:
        """Write the graph as it is now, in colours for paper. A slice is written whole."""
        write_text(path, self._save()["svg"])

    def _save(self) -> dict[str, str]:
        if self._is_outdated:
            return {"name": f"{self.kind}.svg", "svg": self.svg}
        svg, outlook = self.svg, self._outlook()
        if outlook.origin is not None and isinstance(self._only, Slice):
            title = f"{self._slice_name().capitalize()} of {self._spell(outlook.origin)}"
            svg = whole_slice(self._root, self.kind, self.opened, outlook, title)
        topic = self.kind if outlook.origin is None else self._slice_name()
        return {"name": file_name(self._root, outlook.origin, self._names, topic), "svg": svg}

    def _slice_name(self) -> str:
        words = ("callers", "callees") if self.kind == "calls" else ("sources", "uses")
        return {"backward": words[0], "forward": words[1], "both": "slice"}[self.direction]

    def _outlook(self) -> Outlook:
        origin = None if self._only is None else self.focus
        if origin is not None and self.kind == "calls":
            origin = self._unit(origin)
        return Outlook(self._pinned, self._only, self._names, self._sizes, origin)

    @property
    def _is_large(self) -> bool:
        return self._drawing.graph.hidden >= MANY_OPS

    def _ahead(self) -> Iterator[object]:
        yield from self._text.turns()
        if self._beside is None:
            yield from self._forms.preparing(PrintOptions())

    @traitlets.observe("opened")
    def _show(self, _: object = None) -> None:
        self._catch_up()
        wanted = self.kind, dict(self.opened), self._pinned, self._only
        with self.hold_sync():
            if wanted != self._drawn:
                outlook = self._outlook()
                self._drawing = draw(
                    self._root, self._max_ops, self.opened, kind=self.kind, outlook=outlook
                )
                self._drawn, self._picture = wanted, picture(self._drawing)
            self._marks = self._describe()

    def _describe(self) -> dict[str, Any]:
        chosen, matches = self._chosen, self._matches
        place = f"{matches.index(chosen) + 1:,} of " if chosen in matches else ""
        return {
            "chosen": chosen and self._drawing.graph.nearest_name(chosen),
            "spoken": "" if chosen is None else self._spell(chosen),
            "found": list(filter(None, map(self._drawing.graph.name_of, matches))),
            "matches": place + count(len(matches), "result") if self.query else "",
            "focus": "" if self._only is None else self._spell(self.focus),
            "direction": self.direction if self._only is not None else "",
            "isLarge": self._is_large,
            "serial": self._marks.get("serial", 0) + 1,
        }

    def _spell(self, subject: Subject) -> str:
        if self.kind == "calls":
            subject = self._unit(subject) or subject
        if isinstance(subject, ir.Op):
            return shorten(headline(subject, self._names), 60)
        return self._names[subject]

    def _unit(self, subject: Subject) -> ir.Op | None:
        """The op that must be drawn for a subject to be seen."""
        op = op_of(subject)
        if self.kind == "calls":
            return op and function_of(op)
        block = subject.block if isinstance(subject, ir.BlockArgument) else subject
        if isinstance(block, ir.Block):
            if self._only is None or subject not in self._only:
                return block.first or op
            users = subject.users if isinstance(subject, ir.Value) else []
            return next((user for user in users if user in self._only), block.first or op)
        return op

    def _choose(self, subject: Subject | None) -> None:
        """Select something, opening regions and turning pages until it is drawn."""
        self._chosen = subject
        op = subject and op_of(subject)
        unit = None if subject is None else self._unit(subject)
        is_inside = unit is not None and unit is not self._root and self._root.contains(unit)
        with self.hold_trait_notifications():
            self.selected = op.id if op else None
            if unit and is_inside and not self._is_drawn(subject, unit):
                self._pinned = unit
                around = {outer.id for outer in unit.ancestors()}
                self.opened = {k: v for k, v in self.opened.items() if v or k not in around}
                if self._only is not None and not self._is_in_slice(subject, unit):
                    self.focus = None
        self._show()

    def _is_drawn(self, subject: Subject | None, unit: ir.Op) -> bool:
        name_of = self._drawing.graph.name_of
        is_near = name_of(unit) and (unit is subject or self._is_in_slice(subject, unit))
        return bool(is_near or (subject and name_of(subject)))

    def _is_in_slice(self, subject: Subject | None, unit: ir.Op) -> bool:
        is_value = isinstance(subject, ir.Value) and self.kind == "data"
        return self._only is None or (subject if is_value else unit) in self._only

    @traitlets.observe("selected")
    def _on_selected(self, _: object) -> None:
        if self.selected is None and self._is_outdated:  # as on a click in an outdated listing
            self._chosen = None
            self._marks = {**self._marks, "chosen": None, "spoken": ""}
            return
        self._catch_up()
        op = self._chosen and op_of(self._chosen)
        if self.selected != (op.id if op else None):
            if self.selected is None or self.selected in self._ops():
                self._choose(None if self.selected is None else self._ops()[self.selected])
            else:
                self._chosen = None
                self._show()

    @traitlets.validate("focus")
    def _check_focus(self, proposal: dict[str, Any]) -> Any:
        subject = proposal["value"]
        if subject is None:
            return None
        op = op_of(subject) if isinstance(subject, Subject) else None
        if op is None or {op, *op.ancestors()}.isdisjoint([self._root, *self._root.ancestors()]):
            raise traitlets.TraitError("focus must be a value or an op of this graph, or None")
        return subject

    def _find_slice(self) -> None:
        self._only = None
        if self.focus is not None and self.kind == "calls":
            self._only = call_slice(self.focus, self.direction, self._call_links)
        elif self.focus is not None and self.kind == "data":
            self._only = value_slice(self.focus, self.direction, self._value_links)

    def _on_scope(self, change: Any) -> None:
        self._catch_up()
        if self._scope == (scope := (self.kind, self.focus, self.direction)):
            return  # two of them changed together
        self._scope = scope
        with deep_recursion():
            self._find_slice()
            if change["name"] == "kind":
                self._search()
        unit = self._chosen and self._unit(self._chosen)
        if change["name"] != "kind" and self.focus is not None:
            unit = self._unit(self.focus)
        if unit and change["name"] == "kind" and unit.is_isolated:
            unit = next(iter(unit.children()), unit)  # a function chosen among the calls opens
        if unit and unit is not self._root:
            self._pinned = unit
        if isinstance(self._only, Slice):
            self._pinned = None  # it grows from where it starts
        self._show()

    def _search(self) -> None:
        found: list[Subject | None] = []
        if self.query and self.kind == "calls":
            functions = functions_in(self._root)
            lines = [headline(op, self._names) for op in functions]
            found += [functions[line] for line in matching_lines(lines, self.query)]
        elif self.query:
            lines, owners = self._text.result()
            found += [owners[line] for line in matching_lines(lines, self.query)]
        self._matches = [match for match in dict.fromkeys(found) if match is not None]

    @traitlets.observe("query")
    def _on_query(self, _: object) -> None:
        if not self._catch_up():
            with building():
                self._search()
        self._next_match(0)

    @traitlets.observe("listing")
    def _on_listing(self, _: object) -> None:
        if self.listing and self._beside is None:
            self._catch_up()
            self._beside = ListingView(self._root, forms=self._forms)
            for trait in "selected", "_freshness":
                traitlets.link((self, trait), (self._beside, trait))

    def _parts(self) -> list[Any]:
        return [self._beside] if self._beside else []

    def _set(self, trait: str, value: str | bool) -> None:
        is_slow = value and self._is_large and not self._is_outdated
        if trait == "listing" and is_slow and self._beside is None:
            await_work("Printing", self._forms.preparing(PrintOptions()))
        if trait == "query" and is_slow and self.kind != "calls":
            await_work("Searching", self._text.turns())
        if trait in ("kind", "query", "listing"):
            setattr(self, trait, value)

    def _click(self, name: str | None) -> None:
        """A collapsed op opens at once. One that is open collapses by its title, or if chosen."""
        graph = self._drawing.graph
        subject = graph.subjects.get(name or "")
        was_chosen = subject is self._chosen
        with self.hold_sync():
            self._choose(subject)
            if name in graph.toggles and (
                was_chosen or name.startswith("cluster") or not graph.toggles[name][1]
            ):
                self._toggle()

    def _toggle(self) -> None:
        toggles = self._drawing.graph.toggles
        if (name := self._chosen and self._drawing.graph.nearest_name(self._chosen)) in toggles:
            op_id, is_open = toggles[name or ""]
            self.opened = {**self.opened, op_id: not is_open}

    def _move(self, step: int) -> None:
        subjects = self._drawing.graph.subjects
        names, name = (
            list(subjects),
            self._chosen and self._drawing.graph.nearest_name(self._chosen),
        )
        place = names.index(name) + step if name else 0
        if 0 <= place < len(names):
            self._choose(subjects[names[place]])

    def _next_match(self, step: int) -> None:
        matches, chosen = self._matches, self._chosen
        if not matches:
            self._show()
            return
        if chosen in matches and (step or self._only is None or chosen in self._only):
            place = matches.index(chosen) + step
        elif step >= 0 and self._only is not None:  # to go to a match outside ends the slice
            place = next((i for i, match in enumerate(matches) if match in self._only), 0)
        else:
            place = min(step, 0)
        self._choose(matches[place % len(matches)])

    def _slice(self, side: Direction) -> None:
        """Add one side of the chosen op's slice, or take it away."""
        subject = self._chosen or self.focus
        sides: set[Direction] = set()
        if subject is self.focus and self._only is not None:
            sides = {"backward", "forward"} if self.direction == "both" else {self.direction}
        sides ^= {side}
        with self.hold_trait_notifications():
            self.focus = subject if sides else None
            self.direction = sides.pop() if len(sides) == 1 else "both"

    def _escape(self) -> None:
        if self._only is not None:
            self.focus = None
        else:
            self._choose(None)

    def fallbacks(self) -> dict[str, str]:
        """An untrusted notebook drops an inline `<svg>`, but keeps an image."""
        text = f"graph of {self._root.name}: {summary(self._drawing.graph)}"
        address = "data:image/svg+xml;base64," + b64encode(self.svg.encode()).decode()
        image = f'<img alt="{escape(text)}" style="max-width:100%" src="{address}">'
        return {"text/plain": text, "text/html": image}

"""What a reader does in the views of one module: the listing, the watch and the graph."""

from itertools import product

from view_actions import PLACES, WORDS

from irkit_widgets.graph import GraphView
from irkit_widgets.listing import ListingView
from irkit_widgets.listing.preview import preview
from irkit_widgets.watch import WatchView


def _open_listing(reader, module):
    """As in a cell, which shows the first lines while it prints the rest."""
    reader.timed("Open: first lines", lambda: preview(module))
    view = reader.open(ListingView, module)
    rest = reader.times.pop("Open")[0]
    reader.times["Open: in full"].append(reader.times["Open: first lines"][-1] + rest)
    return view


def _read_listing(reader):
    do, view = reader.do, reader.view
    reader.scroll("listing")
    for place in PLACES:
        row = int(place * len(view._rows))
        line = view._lines.lines[view._rows.line_at(row)]
        for column in line.find("%"), line.rfind("%"), line.find("arith"):
            do("Hover", "_explain", row, column)
        do("Click, or move by key", "_click", row, line.rfind("%"))
        do("Click, or move by key", "_back")
        do("Click, or move by key", "_move", 1, row)
        do("Hover", "_step_name", 0, 1)
        for _ in range(2):
            do("Fold", "_fold", row)
    for _ in range(2):
        do("Fold all", "_fold_all")
    for word in [*WORDS, ""]:
        do("Search", "_set", "query", word, 0)
        do("Next match", "_next_match", -1)


def listing(reader, module):
    view = _open_listing(reader, module)
    reader.pause()
    _read_listing(reader)
    for trait, value in product(["generic", "locations"], [True, False]):
        reader.do("Generic form, or locations", "_set", trait, value, len(view._rows) // 2)
    _open_listing(reader, module)
    reader.ask("Generic form, with no pause before", "_set", "generic", True, 0)
    reader.view.generic = False
    reader.ask("Locations, with no pause before", "_set", "locations", True, 0)


def watch(reader, watched):
    """The entry ends with a loop that has too many trips to keep."""
    view = reader.open(WatchView, watched)
    _read_listing(reader)
    loops = [op for op in watched.module.walk() if op.name == "scf.for"]
    view.selected = loops[-1].id
    for _ in range(3):
        reader.do("Next trip", "_pick", -1, 1, True)
    reader.do("A trip that was not kept", "_pick", -1, 10**9, False)
    reader.do("Next trip", "_pick", -1, -1, True)
    reader.do("Next NaN or poison", "_next_oddity", 1)


def graph(reader, module):
    view, do = reader.open(GraphView, module), reader.do

    def nodes(kind):
        return [node.id for node in view._drawing.graph.nodes if node.kind == kind]

    reader.pause()
    for _ in range(3):
        do("Open a region", "_click", nodes("closed")[0])
    for name in nodes("op")[:5]:
        do("Select", "_click", name)
        do("Select", "_move", 1)
    for side in "backward", "forward", "backward", "forward":
        do("Slice", "_slice", side)
    for _ in range(2):
        do("Turn the page", "_click", nodes("more")[-1])
    for word in [*WORDS, ""]:
        do("Search", "_set", "query", word)
        do("Next match", "_next_match", -1)
    for kind in "control", "calls", "data":
        do("Another kind", "_set", "kind", kind)
    do("Save SVG", "_save")
    do("Show the listing", "_set", "listing", True)
    reader.open(GraphView, module)
    reader.times["Open"].pop()  # its layout may be remembered
    reader.ask("Search, with no pause before", "_set", "query", "addi")
    reader.ask("The listing, with no pause before", "_set", "listing", True)

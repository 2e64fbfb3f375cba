"""What a reader does in each view, as the requests that the browser sends for it."""

import json
import time
from collections import defaultdict
from itertools import count

from irkit_widgets.comparison import ComparisonView
from irkit_widgets.stepper import Stepper

PLACES = [0.9, 0.1, 0.7, 0.3, 0.5]
WORDS = ["addi", "scf.for", "%", "nowhere"]
IN_FULL = ": in full"


class Reader:
    """Notes the processor time of each action, with that of encoding its answer."""

    def __init__(self):
        self.times, self._ids = defaultdict(list), count(1)

    def timed(self, row, action):
        start = time.process_time()
        result = action()
        self.times[row].append(1000 * (time.process_time() - start))
        return result

    def open(self, view, *arguments):
        self.view = self.timed("Open", lambda: view(*arguments))
        self.view._send = self._hear
        return self.view

    def _hear(self, message, buffers=None):
        json.dumps(message)
        self._reply = message.get("content", {})

    def do(self, row, method, *arguments, id=0):
        request = {"id": id, "method": method, "arguments": arguments}
        self._reply = {}
        self.timed(row, lambda: self.view._answer(None, request, None))
        if "result" not in self._reply:
            raise RuntimeError(f"{method}: {self._reply.get('error', 'no such request')}")
        return self._reply["result"]

    def ask(self, row, *request):
        """The browser repeats a request while it is unfinished, and others are answered between.

        The row gets the longest of those answers, and a second row their sum.
        """
        times, id = self.times[row], next(self._ids)
        earlier, result = len(times), self.do(row, *request, id=id)
        while self._reply.get("isUnfinished"):
            result = self.do(row, *request, id=id)
        self.times[row + IN_FULL].append(sum(times[earlier:]))
        times[earlier:] = [max(times[earlier:])]
        return result

    def leave(self):
        """Without the second row of an action that never took a second answer."""
        for row, times in list(self.times.items()):
            if self.times.get(row + IN_FULL) == times:
                del self.times[row + IN_FULL]

    def pause(self):
        while self.do("Wait for work ahead", "_work_ahead"):
            pass

    def pane(self, name):
        return self.view._panes[name]

    def scroll(self, name):
        version, rows = self.pane(name)
        for place in PLACES:
            self.do("Scroll", "_read_page", name, version, int(place * len(rows)) // 40)
        self.do("Copy a line", "_read_text", name, version, 2, 3)

    def rows_in(self, name, is_fold):
        rows = self.pane(name)[1]
        return [x for x in range(min(len(rows), 300)) if (rows.hidden(x) is not None) == is_fold]


def _step_around(reader, suffix=""):
    view = reader.view

    def do(row, *request):
        return reader.ask(suffix or row, *request)

    for place in PLACES:
        index = int(place * len(view.trace.passes))
        entry = view._overview["passes"][index]
        do("Open a pass", "_go", index, entry["opening"])
        for part in PLACES if entry["rewrites"] > 3 else ():
            do("Jump with the slider", "_go", index, position := int(part * entry["rewrites"]))
            do("Next rewrite", "_go", index, position + 1)
        for row in reader.rows_in("diff", False)[3:4]:
            found = do("Lineage", "_lineage", "diff", reader.pane("diff")[0], row)
            if found and found["hasPatterns"] and not suffix:
                do("Why not?", "_why_not", found["owner"])
        for row in reader.rows_in("diff", True)[:1]:
            do("Unfold", "_unfold", "diff", reader.pane("diff")[0], row)
        do("Diff of a whole pass", "_go", index, 0)


def stepper(reader, trace, last_pass=None):
    view, do = reader.open(Stepper, trace), reader.ask
    do("Last pass, with no pause before", "_go", len(trace.passes) - 1, 0)
    reader.pause()
    _step_around(reader)
    reader.scroll("diff")
    do("Pattern's source", "_read_source")
    for mode in "split", "graph", "unified":
        do("As a graph" if mode == "graph" else "Side by side", "_set", "mode", mode)
    for word in WORDS:
        do("Search all passes", "_set", "query", word)
        if view._search.passes:
            do("Next pass that matches", "_next_match", 1)
    do("All IR", "_set", "whole", True)
    view.query = "%"
    for _ in range(3):
        do("Next line that matches", "_next_line", 1)
    view.query = "nowhere"
    do("Search a step in vain", "_next_line", 1)
    view.query = ""
    reader.pause()
    _step_around(reader, "Any move in all IR")
    view.whole = False
    do("Choose a function", "_set", "function", list(view._navigation.survey.functions)[-1])
    reader.pause()
    _step_around(reader, "Any move in a function")
    if last_pass:
        do(
            "Run with another last pass",
            "_run",
            ",".join([*trace.spellings[:-1], last_pass]),
            False,
        )
        do("Back from that run", "_back")
    view.function, view.query = None, "return"
    view.go_to(0)
    do("Last line of a step that matches", "_next_line", -1)


def comparison(reader, compared):
    reader.open(ComparisonView, compared)
    for place in *PLACES, 0.99:
        reader.ask("Open a stage", "_go_to", int(place * len(compared.stages)))
        reader.scroll("diff")
        for row in reader.rows_in("diff", True)[:1]:
            reader.ask("Unfold", "_unfold", reader.pane("diff")[0], row)
    version, rows = reader.pane("diff")
    if rows.is_cut:
        reader.ask("Show the rest of a diff", "_unfold", version, len(rows) - 1)

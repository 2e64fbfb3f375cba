"""A debugger for compiler IR that lives in Jupyter. A name is imported when it is first used."""

import importlib
from typing import TYPE_CHECKING

from irkit.support import hooks

if TYPE_CHECKING:
    from irkit import substrait
    from irkit.api.core import apply, diagnose, load, load_dump, parse, run, save, trace
    from irkit.api.hunting import blame, changes_result, diff, fails, leftovers, reduce, why_not
    from irkit.api.watching import watch
    from irkit.ir import Diagnostic, Error
    from irkit_widgets.api import disassemble, edit, graph, listing, load_ipython_extension

hooks.views.module = "irkit_widgets.display"
hooks.explainer.module = "irkit.debug.hunt.why_not"

_HOMES = {
    "irkit.ir": "Diagnostic Error",
    "irkit.api.core": "apply diagnose load load_dump parse run save trace",
    "irkit.api.hunting": "blame changes_result diff fails leftovers reduce why_not",
    "irkit.api.watching": "watch",
    "irkit_widgets.api": "disassemble edit graph listing load_ipython_extension",
}
_HOME_OF = {name: home for home, names in _HOMES.items() for name in names.split()}
_PACKAGES = "debug define dialects formats interpret ir lowerings rewrite substrait text"

__all__ = [
    "Diagnostic",
    "Error",
    "apply",
    "blame",
    "changes_result",
    "diagnose",
    "diff",
    "disassemble",
    "edit",
    "fails",
    "graph",
    "leftovers",
    "listing",
    "load",
    "load_dump",
    "load_ipython_extension",
    "parse",
    "reduce",
    "run",
    "save",
    "substrait",
    "trace",
    "watch",
    "why_not",
]

if not TYPE_CHECKING:  # or a type checker would accept any name

    def __getattr__(name):
        if name in _PACKAGES.split():
            return importlib.import_module(f"irkit.{name}")
        if name not in _HOME_OF:
            raise AttributeError(f"module 'irkit' has no attribute '{name}'")
        globals()[name] = getattr(importlib.import_module(_HOME_OF[name]), name)
        return globals()[name]

    def __dir__():
        return __all__

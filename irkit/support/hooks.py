"""The two places where an object needs a layer above its own. `irkit/__init__.py` wires them."""

from __future__ import annotations

import importlib
import sys
from typing import TYPE_CHECKING, Any, Generic, Protocol, TypeVar, cast

if TYPE_CHECKING:
    import os
    from contextlib import AbstractContextManager

Provider = TypeVar("Provider")


class Hook(Generic[Provider]):
    """Calling it gives the module that serves it, which is imported only then."""

    module: str

    def __call__(self) -> Provider:
        return cast("Provider", importlib.import_module(self.module))


class Views(Protocol):
    def bundle(self, subject: object) -> Any: ...
    def announce(self, clean_verdict: Any) -> None: ...
    def traceback(self, error: Any) -> list[str]: ...
    def progress_bar(self, work: str) -> AbstractContextManager[None]: ...
    def plan_view(self, module: Any, engine: Any) -> Any: ...
    def watch_view(self, watch: Any) -> Any: ...
    def save_page(self, trace: Any, path: str | os.PathLike[str], rewrites: bool) -> None: ...


class Explainer(Protocol):
    def explain_step(self, step: Any, op: Any) -> Any: ...


views = Hook[Views]()
explainer = Hook[Explainer]()


def show(subject: object, **_: object) -> Any:
    """The `_repr_mimebundle_` of whatever has a view."""
    return views().bundle(subject)


def current_request() -> dict[str, Any]:
    """The message that a Jupyter kernel is serving; empty if this is no kernel."""
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    kernel: Any = getattr(shell, "kernel", None)
    return kernel.get_parent() if hasattr(kernel, "get_parent") else {}

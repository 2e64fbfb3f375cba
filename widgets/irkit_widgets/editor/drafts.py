"""What was typed into a cell's editors. It is in the metadata that comes with each run."""

from __future__ import annotations

from hashlib import sha256
from typing import Any, ClassVar

from irkit.support.hooks import current_request


class Origin:
    """What the code gave an editor, and the keys of what `drafts.js` keeps in its place."""

    _run: ClassVar[tuple[object, list[str]]] = None, []
    """The request that is being served, and the digests of the texts of its editors so far."""

    def __init__(self, text: str, pipeline: str | None) -> None:
        request = current_request()
        run = request.get("header", {}).get("msg_id")
        if run is None or run != Origin._run[0]:
            Origin._run = run, []
        earlier, digest = Origin._run[1], _digest(text)
        self.given = {"text": text, "pipeline": pipeline}
        self.index = len(earlier)
        key = f"{digest}-{earlier.count(digest)}"
        self.keys = {"text": key, "pipeline": f"{key}-{_digest(pipeline or '')}"}
        earlier.append(digest)
        self._metadata = request.get("metadata", {})
        self.cell = self._metadata.get("cellId")

    def typed(self, field: str, limit: int) -> str | None:
        """The last draft that was typed over this very value, or else the value."""
        match self._metadata.get("irkit_drafts"):
            case {"version": 1, "drafts": [*drafts]}:
                for draft in reversed(drafts):
                    match draft:
                        case {"over": over, "typed": str(typed)} if over == self.keys[field]:
                            return typed if len(typed) <= limit else self.given[field]
        return self.given[field]

    def as_json(self) -> dict[str, Any]:
        return {"cell": self.cell, "index": self.index, "keys": self.keys, "given": self.given}


def _digest(text: str) -> str:
    """Notebooks hold these, so it must never change."""
    return sha256(text.encode(errors="surrogatepass")).hexdigest()[:16]

"""The JupyterLab extension, which `../package.json` declares, and its part in the server.

Its scripts are served as they are, with those of the views, which they may import.
"""

from __future__ import annotations

from typing import Any


def _jupyter_server_extension_points() -> list[dict[str, Any]]:
    return [{"module": "irkit_widgets.lab.server"}]

"""`irkit lab`: copies the tutorials to a working folder, and opens JupyterLab there."""

from __future__ import annotations

import os
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from collections.abc import Sequence

DEFAULT_FOLDER = "irkit-tutorials"
TOUR = "01-tour.ipynb"
COPIED = "*.ipynb", "checks.py", "data/*.*"
USAGE = f"""\
usage: irkit lab [FOLDER] [JupyterLab's flags]

Copies the tutorials to FOLDER (./{DEFAULT_FOLDER} by default) and opens the tour in JupyterLab.
A file that is already there is kept. Flags such as --no-browser go to JupyterLab."""


def tutorials() -> Path:
    """Their folder. A wheel has it inside the package, and a checkout beside it."""
    package = Path(__file__).parents[1]
    for folder in package / "notebooks", package.parent / "notebooks":
        if (folder / TOUR).is_file():
            return folder
    raise FileNotFoundError("the tutorials are missing from this installation of irkit")


def widgets_of_checkout() -> Path | None:
    """An editable install has the extension only as it was on the day of installing."""
    folder = Path(__file__).parents[2] / "widgets"
    return folder if (folder / "irkit_widgets/package.json").is_file() else None


def copy_tutorials(folder: Path) -> None:
    source = tutorials()
    for original in sorted(path for pattern in COPIED for path in source.glob(pattern)):
        copy = folder / original.relative_to(source)
        copy.parent.mkdir(parents=True, exist_ok=True)
        if not os.path.lexists(copy):
            shutil.copyfile(original, copy)
        elif not copy.is_file() or copy.read_bytes() != original.read_bytes():
            print(f"irkit lab: kept your {copy}; delete it to get a fresh copy", file=sys.stderr)


def lab_command(folder: Path, flags: Sequence[str]) -> list[str]:
    """The address and the token are left to JupyterLab: loopback, and a new one for each run."""
    defaults = {
        "--ServerApp.root_dir": str(folder.resolve()),
        "--LabApp.default_url": f"/lab/tree/{TOUR}",
    }
    if widgets := widgets_of_checkout():
        defaults["--LabApp.extra_labextensions_path"] = str(widgets)
    if hasattr(os, "geteuid") and os.geteuid() == 0 and "--allow-root" not in flags:
        defaults["--ServerApp.allow_root"] = "True"
    given = {flag.partition("=")[0] for flag in flags}
    ours = [f"{name}={value}" for name, value in defaults.items() if name not in given]
    return [sys.executable, "-m", "jupyterlab", *ours, *flags]


def main(arguments: Sequence[str]) -> int:
    flags = list(arguments)
    if "-h" in flags or "--help" in flags:
        print(USAGE)
        return 0
    has_folder = bool(flags) and not flags[0].startswith("-")
    folder = Path(flags.pop(0) if has_folder else DEFAULT_FOLDER).expanduser()
    try:
        copy_tutorials(folder)
    except OSError as error:
        print(f"irkit lab: error: cannot copy the tutorials to {folder}: {error}", file=sys.stderr)
        return 1
    command = lab_command(folder, flags)
    # Cells can then call `!irkit-opt`, even if this environment was never activated.
    os.environ["PATH"] = os.pathsep.join([*os.get_exec_path(), sysconfig.get_path("scripts")])
    if widgets := widgets_of_checkout():
        folders = [os.environ.get("JUPYTER_CONFIG_PATH"), str(widgets / "config")]
        os.environ["JUPYTER_CONFIG_PATH"] = os.pathsep.join(filter(None, folders))
    if os.name == "posix":
        os.execv(command[0], command)  # so that Ctrl-C and `kill` reach the server itself
    return subprocess.call(command)

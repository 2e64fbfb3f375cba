"""Drives a real JupyterLab, started by `irkit lab` on loopback, in Chromium."""

import contextlib
import json
import os
import subprocess
import sys
import time

import nbformat
from playwright.sync_api import sync_playwright

QUIET = [
    "--no-browser",
    "--ip=127.0.0.1",
    "--port=0",
    "--LabApp.expose_app_in_browser=True",
    "--LabApp.news_url=None",
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    "--LabApp.extension_manager=readonly",
]
KERNEL = "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel"
IS_IDLE = f"{KERNEL}?.status === 'idle' && {KERNEL}.connectionStatus === 'connected'"
IS_OPEN = "window.jupyterapp?.shell.currentWidget?.context?.isReady"
SETTINGS = {
    # Draw every cell, not only those in sight.
    "notebook-extension/tracker": {"windowingMode": "none"},
    "apputils-extension/notification": {"fetchNews": "false"},
}


class Lab:
    def __init__(self, browser, server, home, extension):
        self.browser, self.server, self.folder = browser, server, home / "work"
        self.page_config = home / "jupyter_config_dir/labconfig/page_config.json"
        self.page_config.parent.mkdir(exist_ok=True)
        self.extension = extension
        """Whether the pages that are opened from now on have irkit's."""
        self.page, self.errors, self.opened = None, [], 0

    def open(self, name, width=1280, height=1000):
        """Show a notebook or a file in a new page, whose console errors gather in `errors`."""
        # The debugger logs an error if its kernel stops while it waits for an answer.
        disabled = {"irkit_widgets": not self.extension, "@jupyterlab/debugger-extension": True}
        self.page_config.write_text(json.dumps({"disabledExtensions": disabled}))
        if self.page:
            self.page.close()
        self.opened += 1
        self.page = page = self.browser.new_page(viewport={"width": width, "height": height})
        self.errors = errors = []
        page.set_default_timeout(60_000)
        page.on("console", lambda entry: entry.type == "error" and errors.append(entry.text))
        page.on("pageerror", lambda error: errors.append(str(error)))
        place = f"lab/workspaces/w{self.opened}/tree/{name}"
        page.goto(f"{self.server['url']}{place}?token={self.server['token']}")
        page.wait_for_function(IS_IDLE if name.endswith(".ipynb") else IS_OPEN)
        page.wait_for_selector("#jupyterlab-splash", state="detached")
        page.evaluate("jupyterapp.shell.collapseLeft()")
        return page

    def switch_to(self, name):
        """Like `open`, but in the page that is there, which takes a third of the time."""
        if not self.page:
            return self.open(name)
        self.page.evaluate("[...jupyterapp.shell.widgets('main')].forEach((tab) => tab.dispose())")
        self.command("docmanager:open", path=name)
        self.page.wait_for_function(f"jupyterapp.shell.currentWidget?.context?.path === {name!r}")
        self.page.wait_for_function(IS_IDLE if name.endswith(".ipynb") else IS_OPEN)
        return self.page

    def write(self, name, *cells):
        notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, cells)))
        notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
        nbformat.write(notebook, self.folder / name)

    def command(self, name, **arguments):
        script = "async ([name, args]) => { await jupyterapp.commands.execute(name, args) }"
        self.page.evaluate(script, [name, arguments])

    def run_all(self):
        self.command("notebook:run-all-cells")
        self.page.wait_for_function(IS_IDLE)


def _wait_for_server(process, runtime, log):
    deadline = time.monotonic() + 90
    while process.poll() is None and time.monotonic() < deadline:
        if "is running at" in log.read_text():
            # The file may be written a moment after the log.
            with contextlib.suppress(StopIteration, json.JSONDecodeError):
                return json.loads(next(runtime.glob("jpserver-*.json")).read_text())
        time.sleep(0.1)
    raise RuntimeError(f"JupyterLab did not start:\n{log.read_text()}")


@contextlib.contextmanager
def running_lab(home, chromium, extension=True, venv=None):
    """All that the server writes is under `home`. irkit is that of this tree, or of a `venv`."""
    names = ["JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR"]
    folders = {name: home / name.lower() for name in names}
    for plugin, settings in SETTINGS.items():
        file = folders["JUPYTER_CONFIG_DIR"] / "lab/user-settings/@jupyterlab" / plugin
        file.parent.mkdir(parents=True, exist_ok=True)
        file.with_suffix(".jupyterlab-settings").write_text(json.dumps(settings))
    start = "import sys; from irkit.cli.lab import main; sys.exit(main(sys.argv[1:]))"
    command, environment = [sys.executable, "-c", start], os.environ
    if venv:
        command, environment = [venv / "bin/irkit", "lab"], {"HOME": home, "PATH": venv / "bin"}
    log = home / "lab.log"
    with log.open("w") as output:
        process = subprocess.Popen(
            [*command, str(home / "work"), *QUIET],
            env={**environment, **{name: str(path) for name, path in folders.items()}},
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
        )
    try:
        server = _wait_for_server(process, folders["JUPYTER_RUNTIME_DIR"], log)
        with sync_playwright() as playwright:
            browser = playwright.chromium.launch(executable_path=chromium, args=["--no-sandbox"])
            yield Lab(browser, server, home, extension)
    finally:
        process.terminate()
        try:
            process.wait(20)
        except subprocess.TimeoutExpired:
            process.kill()

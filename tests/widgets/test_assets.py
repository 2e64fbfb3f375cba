"""How the views' scripts get to the browser, and that their tooling keeps out of JupyterLab's way."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest
from jupyterlab.commands import YARN_PATH
from playwright.sync_api import expect

import irkit_widgets
import support
from irkit_widgets.base.assets import assets
from jupyter_lab import running_lab

expect.set_options(timeout=30_000)

TRICKY = r"`${a}` \` \\ $ </script><!--"
MODULES = {
    "shared/count.js": "let name = 0;\nexport const count = () => ++name;\n",
    "left/view.js": f"""\
import {{ count }} from "../shared/count.js";
const name = "left";
export const say = () => `${{name}} ${{count()}}`;
export const tricky = {TRICKY!r};
""",
    "right/view.js": """\
import * as shared from '../shared/count.js';
const name = "right";
export default function say() { return `${name} ${shared.count()}`; }
export { tricky } from "../left/view.js";
""",
    "main.js": """\
import {
  say as sayLeft,
} from "./left/view.js";
import say, { tricky } from "./right/view.js";
const name = "main";
export default { render({ el }) { el.id = name; el.append([sayLeft(), say(), tricky].join()); } };
""",
}


def write(folder, modules):
    for name, text in modules.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text)
    return folder / "main.js"


def test_modules_may_have_the_same_top_level_name(tmp_path):
    script, _ = assets(write(tmp_path, MODULES))
    expected = f"left 1,right 2,{TRICKY}"  # both count with one instance of the shared module
    with running_lab(tmp_path, support.tool("chromium")) as lab:
        widget = f"class Names(anywidget.AnyWidget): _esm = {script!r}"
        lab.write("names.ipynb", f"import anywidget\n{widget}\nNames()")
        page = lab.open("names.ipynb")
        lab.run_all()
        expect(page.locator(".jp-OutputArea #main")).to_have_text(expected)
        assert lab.errors == []

        # The saved page has its script inline, and it draws as it loads.
        start = 'import main from "./main.js";\nmain.render({ el: document.body });\n'
        (tmp_path / "page.js").write_text(start)
        inline, _ = assets(tmp_path / "page.js")
        (file := tmp_path / "page.html").write_text(f"<script type=module>{inline}</script>")
        page = lab.browser.new_page(offline=True)
        page.goto(file.as_uri())
        expect(page.locator("#main")).to_have_text(expected)


def test_a_style_sheet_comes_once_and_after_those_it_builds_on(tmp_path):
    sheets = {name.replace(".js", ".css"): f".from-{name[:4]} {{}}\n" for name in MODULES}
    _, style = assets(write(tmp_path, MODULES | sheets))
    assert re.findall(r"from-(\w+)", style) == ["shar", "left", "righ", "main"]


def test_a_circle_of_imports_is_named(tmp_path):
    modules = {"main.js": 'import "./other.js";\n', "other.js": 'import "./main.js";\n'}
    with pytest.raises(ImportError, match=r"main\.js -> other\.js -> main\.js"):
        assets(write(tmp_path, modules))


def test_every_style_sheet_has_a_script_to_bring_it():
    sheets = list(Path(irkit_widgets.__file__).parent.rglob("*.css"))
    alone = [css.name for css in sheets if not css.with_suffix(".js").exists()]
    assert alone == ["palette.css"]  # which lab/saved.css imports


def test_jupyterlabs_own_scripts_run_from_a_venv_in_the_clone(tmp_path):
    """Node reads a script as the nearest `package.json` says, which for this one is irkit's."""
    shutil.copy(support.TESTS.parent / "package.json", tmp_path)
    (packages := tmp_path / ".venv/lib/site-packages").mkdir(parents=True)
    command = [support.tool("node"), shutil.copy(YARN_PATH, packages), "--version"]
    done = subprocess.run(command, cwd=packages, capture_output=True, text=True, timeout=60)
    assert (done.returncode, done.stderr) == (0, "")

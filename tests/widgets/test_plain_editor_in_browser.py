"""`irkit.edit` in real JupyterLab without the extension."""

from playwright.sync_api import expect

import support
from editing import SUM, cell, restart, run
from jupyter_lab import running_lab

expect.set_options(timeout=30_000)


def test_a_text_area_loses_no_text(tmp_path):
    with running_lab(tmp_path, support.tool("chromium"), extension=False) as lab:
        code = f"import irkit\neditor = irkit.edit({SUM!r}, 'canonicalize')\neditor"
        lab.write("plain.ipynb", code, "editor.text = '// from Python'")
        page = lab.open("plain.ipynb")
        run(lab, 0)
        view, keys = page.locator(".ir-editor"), page.keyboard
        area = view.locator("textarea")
        expect(view).to_contain_text("✓ valid")
        area.click()
        keys.press("Control+a")
        keys.type("x")
        for key, text in ("Control+z", SUM), ("Control+Shift+Z", "x"), ("Control+z", SUM):
            keys.press(key)
            expect(area).to_have_value(text)
        keys.press("Control+a")
        keys.press("Tab")
        expect(area).to_have_value("  " + SUM.replace("\n", "\n  "))
        keys.press("Shift+Tab")
        keys.press("Control+Home")
        keys.press("End")
        keys.type("\n%c = arith.muli %a, %oops : i32")
        view.locator("[data-kind='message error'] .ir-text").click()
        keys.type("%a")
        expect(view.locator(".ir-output")).to_contain_text("5 → 4 ops")
        typed = SUM.replace("{", "{\n  %c = arith.muli %a, %a : i32")
        expect(area).to_have_value(typed)
        keys.press("Escape")
        expect(cell(lab, 0)).to_be_focused()

        run(lab, 1)
        expect(area).to_have_value("// from Python")
        area.press("Control+z")
        expect(area).to_have_value(typed)

        restart(lab)
        expect(view).to_contain_text("No kernel")
        area.press("Control+End")
        keys.type(" // more")
        keys.press("Control+Enter")
        expect(view.locator(".ir-output")).to_contain_text("5 → 4 ops")
        expect(area).to_have_value(f"{typed} // more")
        expect(view).to_contain_text("kept in this browser only")
        assert lab.errors == []

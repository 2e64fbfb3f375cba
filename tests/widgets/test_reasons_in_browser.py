"""The step for a copy, in real JupyterLab and as a saved page."""

import pytest
from playwright.sync_api import expect

import irkit
import support
from jupyter_lab import running_lab

expect.set_options(timeout=30_000)

BETWEEN = "".join(f"  %n{k + 1} = arith.addi %n{k}, %x : i32\n" for k in range(12))
PROGRAM = f"""func.func @f(%t: tensor<4xi32>, %x: i32, %n0: i32, %i: index) -> (tensor<4xi32>, i32) {{
  %new = tensor.insert %x into %t[%i] : tensor<4xi32>
{BETWEEN}  %old = tensor.extract %t[%i] : tensor<4xi32>
  return %new, %old : tensor<4xi32>, i32
}}"""
PIPELINE = "one-shot-bufferize{bufferize-function-boundaries}"


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    with running_lab(tmp_path_factory.mktemp("lab"), support.tool("chromium")) as running:
        yield running


def check_the_copy(stepper):
    stepper.locator(".ir-row[data-kind=item]", has_text="copy_tensor").click()
    expect(stepper.locator(".ir-equation")).to_contain_text("tensor.extract on line 15 reads later")
    marked = stepper.locator(".ir-diff:visible .ir-row[data-kind~=concerned]")
    expect(marked.locator(".ir-part")).to_have_text(["write", "read"])
    expect(marked).to_contain_text(["tensor.insert", "tensor.extract"])
    expect(marked.last).to_be_in_viewport()
    expect(stepper.locator(".ir-diff:visible [data-kind=fold]").first).to_contain_text("unchanged")


def test_the_stepper_marks_the_write_and_the_read(lab):
    lab.write("copy.ipynb", f"import irkit\nirkit.trace({PROGRAM!r}, {PIPELINE!r})")
    page = lab.open("copy.ipynb")
    lab.run_all()
    check_the_copy(page.locator(".ir-stepper"))
    assert lab.errors == []


def test_the_saved_page_does_too(lab, tmp_path):
    irkit.trace(PROGRAM, PIPELINE).save_html(path := tmp_path / "copy.html")
    page = lab.browser.new_page()
    page.goto(path.as_uri())
    check_the_copy(page.locator(".ir-stepper"))
    page.close()

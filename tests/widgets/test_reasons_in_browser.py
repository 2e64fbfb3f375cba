"""Why a pass copies a tensor or leaves an op alone, in real JupyterLab and as a saved page."""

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
LOADS = """func.func @f(%m: memref<4xi32>, %i: index, %x: i32) -> (i32, i32) {
  %a = memref.load %m[%i] : memref<4xi32>
  memref.store %x, %m[%i] : memref<4xi32>
  %b = memref.load %m[%i] : memref<4xi32>
  scf.for %k = %i to %i step %i {
    %same = arith.muli %x, %x : i32
    %read = memref.load %m[%k] : memref<4xi32>
    %sum = arith.addi %read, %same : i32
    memref.store %sum, %m[%k] : memref<4xi32>
  }
  return %a, %b : i32, i32
}"""
SKEWED = """func.func @f(%a: memref<8x8xf32>) {
  affine.for %i = 1 to 7 {
    affine.for %j = 1 to 7 {
      %up = affine.load %a[%i - 1, %j + 1] : memref<8x8xf32>
      affine.store %up, %a[%i, %j] : memref<8x8xf32>
    }
  }
  return
}"""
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


@pytest.fixture(scope="module")
def steppers(lab):
    runs = (PROGRAM, PIPELINE), (LOADS, "cse"), (LOADS, "loop-invariant-code-motion")
    runs += (
        (SKEWED, "affine-loop-tile{tile-size=2}"),
        (SKEWED, "affine-loop-unroll{unroll-factor=8}"),
    )
    traces = ", ".join(f"irkit.trace({text!r}, {pipeline!r})" for text, pipeline in runs)
    lab.write("reasons.ipynb", f"import irkit\ndisplay({traces})")
    page = lab.open("reasons.ipynb")
    lab.run_all()
    return page.locator(".ir-stepper")


def test_the_stepper_marks_the_write_and_the_read(lab, steppers):
    check_the_copy(steppers.first)
    assert lab.errors == []


@pytest.mark.parametrize(
    ("number", "clicked", "words", "parts", "marked"),
    [
        (1, "%b =", "memref.store on line 3 writes", ["twin", "write"], ["%a =", "store %x"]),
        (2, "%sum =", "memref.load on line 7 stays in the loop", ["source"], ["%read ="]),
        (3, "for %i", "tiling could swap them", ["write", "read"], ["affine.load", "affine.store"]),
        (4, "for %i", "only innermost loops are unrolled", ["inner"], ["for %j", "}"]),
    ],
    ids=["cse", "licm", "tile", "unroll"],
)
def test_why_not_marks_what_is_in_the_way(lab, steppers, number, clicked, words, parts, marked):
    stepper = steppers.nth(number)
    diff, panel = stepper.locator(".ir-diff:visible"), stepper.locator(".ir-lineage")
    diff.locator(".ir-row", has_text=clicked).click()
    panel.locator("button", has_text="Why not?").click()
    expect(panel).to_contain_text(words)
    expect(panel.locator(".ir-part")).to_have_text(parts)
    expect(diff.locator(".ir-concerned")).to_contain_text(marked)
    expect(diff.locator(".ir-concerned")).to_have_count(len(marked))
    diff.locator(".ir-row", has_text="return").click()
    expect(diff.locator(".ir-concerned")).to_have_count(0)
    assert lab.errors == []


def test_the_saved_page_does_too(lab, tmp_path):
    irkit.trace(PROGRAM, PIPELINE).save_html(path := tmp_path / "copy.html")
    page = lab.browser.new_page()
    page.goto(path.as_uri())
    check_the_copy(page.locator(".ir-stepper"))
    page.close()

"""Takes the manual's pictures from JupyterLab: `python docs/pictures/take.py [NAME ...]`.

Needs the `test` extra, `chromium` and `mlir-opt-22`.
"""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import expect

HERE = Path(__file__).resolve().parent
TESTS = HERE.parents[1] / "tests"
sys.path.insert(0, str(TESTS))

from jupyter_lab import running_lab  # noqa: E402

MATMUL = """
func.func @matmul(%A: memref<4x8xf32>, %B: memref<8x4xf32>, %C: memref<4x4xf32>) {
  affine.for %i = 0 to 4 {
    affine.for %j = 0 to 4 {
      affine.for %k = 0 to 8 {
        %a = affine.load %A[%i, %k] : memref<4x8xf32>
        %b = affine.load %B[%k, %j] : memref<8x4xf32>
        %c = affine.load %C[%i, %j] : memref<4x4xf32>
        %product = arith.mulf %a, %b : f32
        %sum = arith.addf %c, %product : f32
        affine.store %sum, %C[%i, %j] : memref<4x4xf32>
      }
    }
  }
  return
}"""
SOFTPLUS = """
func.func @main(%x: f32) -> f32 {
  %e = math.exp %x : f32
  %y = math.log1p %e : f32
  return %y : f32
}"""
LAYERS = """
func.func @double(%x: tensor<8xf32>) -> tensor<8xf32> {
  %y = arith.addf %x, %x : tensor<8xf32>
  return %y : tensor<8xf32>
}
func.func @update(%x: tensor<8xf32>, %v: f32) -> (tensor<8xf32>, f32) {
  %c0 = arith.constant 0 : index
  %new = tensor.insert %v into %x[%c0] : tensor<8xf32>
  %old = tensor.extract %x[%c0] : tensor<8xf32>
  return %new, %old : tensor<8xf32>, f32
}"""
TO_LLVM = """builtin.module(
    func.func(canonicalize,cse,convert-elementwise-to-linalg,linalg-fuse-elementwise-ops),
    one-shot-bufferize{bufferize-function-boundaries
        function-boundary-type-conversion=identity-layout-map},
    func.func(convert-linalg-to-affine-loops,affine-loop-tile{tile-size=4},canonicalize,cse),
    symbol-dce,
    func.func(lower-affine,loop-invariant-code-motion,convert-scf-to-cf,canonicalize),
    finalize-memref-to-llvm,convert-to-llvm,reconcile-unrealized-casts)"""


def show(lab, code, selector):
    name = f"picture{lab.opened}.ipynb"
    lab.write(name, f"import irkit\n{code}")
    page = lab.open(name, width=1280, height=2400)
    lab.run_all()
    return page.locator(selector).first


def set_height(view, pixels):
    """Of a stepper's panes."""
    view.locator(".ir-body").evaluate(f"body => body.style.setProperty('--tall', '{pixels}px')")


def stepper(lab):
    pipeline = "lower-affine,canonicalize,convert-scf-to-cf,cse"
    view = show(lab, f"irkit.trace({MATMUL!r}, {pipeline!r})", ".ir-stepper")
    view.locator(".ir-pass", has_text="convert-scf-to-cf").click()
    view.locator("[data-kind=item]", has_text="scf.for").first.click()
    expect(view.locator(".ir-title")).to_contain_text("on scf.for")
    return view


def values(lab):
    pipeline = "canonicalize,convert-math-to-llvm{approximate-log1p},convert-to-llvm"
    code = f"irkit.blame({SOFTPLUS!r}, {pipeline!r}, args=[-20.0])"
    view = show(lab, code, ".jp-OutputArea-output")
    expect(view.locator(".ir-stepper .ir-title")).to_contain_text("lower_log1p")
    view.get_by_text("Values", exact=True).click()
    expect(view.locator(".ir-stepper")).to_contain_text("2.0611537e-09")
    set_height(view, 290)
    return view


def log(lab):
    command = ["mlir-opt-22", f"--pass-pipeline={' '.join(TO_LLVM.split())}"]
    command += ["--mlir-print-ir-after-all", "--mlir-print-ir-before-all"]
    command += ["--mlir-disable-threading"]
    ran = subprocess.run(command, input=LAYERS, text=True, capture_output=True, check=True)
    (lab.folder / "after-all.log").write_text(ran.stderr)
    view = show(lab, "irkit.load_dump('after-all.log')", ".ir-stepper")
    set_height(view, 448)
    view.locator(".ir-search").fill("memref.copy")
    view.locator(".ir-search").press("Enter")
    expect(view.locator(".ir-title")).to_contain_text("one-shot-bufferize")
    view.locator(".ir-branch").nth(2).click()
    return view


def plan(lab):
    code = (TESTS / "shop.py").read_text()
    code += "plan = irkit.substrait.from_sql(REVENUE, TABLES, optimize=False)\n"
    view = show(lab, code + "irkit.substrait.view(plan, TABLES)", ".ir-plan")
    view.get_by_text("Aggregate").click()
    view.get_by_role("button", name="SQL", exact=True).click()
    view.locator(".ir-column", has_text="revenue").first.click()
    expect(view.locator(".ir-status")).to_contain_text("orders.price")
    return view


PICTURES = {pose.__name__: pose for pose in (stepper, values, log, plan)}

if __name__ == "__main__":
    expect.set_options(timeout=60_000)
    chromium = shutil.which("chromium")
    with tempfile.TemporaryDirectory() as home, running_lab(Path(home), chromium) as lab:
        for name in sys.argv[1:] or PICTURES:
            view = PICTURES[name](lab)
            lab.page.mouse.move(0, 0)
            lab.page.wait_for_timeout(1500)  # for the rows that the view is still fetching
            view.screenshot(path=HERE / f"{name}.png")

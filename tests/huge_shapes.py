"""Small programs about huge shapes: `python tests/huge_shapes.py SIZE` does all that it can with each.

It caps its own memory and time, and prints a line for each program and action.
"""

import re
import resource
import signal
import sys
import traceback

import irkit
from irkit.formats.llvm_ir import to_llvm_ir

GRID, ROW, SMALL = "tensor<NxNxf32>", "tensor<Nxf32>", "tensor<2x2xf32>"
BUFFER = "memref<NxNxf32>"
_ON_GRID = {
    "splat": "arith.addf %grid, %grid : GRID",
    "tensor.splat": "tensor.splat %x : GRID",
    "sparse": "arith.constant sparse<[[0, 1]], [2.0]> : GRID",
    "empty": "tensor.empty() : GRID",
    "insert": "tensor.insert %x into %grid[%i, %i] : GRID",
    "insert_slice": "tensor.insert_slice %small into %grid[0, 0] [2, 2] [1, 1] : SMALL into GRID",
    "generate": "tensor.generate { ^bb0(%a: index, %b: index): tensor.yield %x : f32 } : GRID",
    "pad": """tensor.pad %small low[0, 0] high[REST, REST] {
        ^bb0(%a: index, %b: index): tensor.yield %x : f32 } : SMALL to GRID""",
    "concat": "tensor.concat dim(0) %grid : (GRID) -> GRID",
    "exp": "math.exp %grid : GRID",
    "select": "arith.select %c, %grid, %grid : GRID",
    "fill": "linalg.fill ins(%x : f32) outs(%grid : GRID) -> GRID",
    "broadcast": "linalg.broadcast ins(%row : ROW) outs(%grid : GRID) dimensions = [0]",
    "transpose": "linalg.transpose ins(%grid : GRID) outs(%grid : GRID) permutation = [1, 0]",
    "matmul": "linalg.matmul ins(%grid, %grid : GRID, GRID) outs(%grid : GRID) -> GRID",
    "softmax": "linalg.softmax dimension(1) ins(%grid : GRID) outs(%grid : GRID) -> GRID",
    "alloc_tensor": "bufferization.alloc_tensor() : GRID",
    "hlo.constant": "stablehlo.constant dense<2.0> : GRID",
    "hlo.add": "stablehlo.add %grid, %grid : GRID",
    "hlo.iota": "stablehlo.iota dim = 1 : GRID",
    "hlo.broadcast": "stablehlo.broadcast_in_dim %one, dims = [] : (tensor<f32>) -> GRID",
    "hlo.pad": """stablehlo.pad %small, %one, low = [0, 0], high = [REST, REST], interior = [0, 0]
        : (SMALL, tensor<f32>) -> GRID""",
    "hlo.dilate": """stablehlo.pad %small, %one, low = [0, 0], high = [0, 0], interior = [REST, REST]
        : (SMALL, tensor<f32>) -> GRID""",
    "hlo.reverse": "stablehlo.reverse %grid, dims = [0] : GRID",
    "hlo.dot": "stablehlo.dot %grid, %grid : (GRID, GRID) -> GRID",
    "chlo.add": "chlo.broadcast_add %grid, %one : (GRID, tensor<f32>) -> GRID",
    "tosa.const": '"tosa.const"() <{values = dense<2.0> : GRID}> : () -> GRID',
    "tosa.add": "tosa.add %grid, %grid : (GRID, GRID) -> GRID",
}
_WINDOW = """"stablehlo.reduce_window"(%small, %one) <{{window_dimensions = array<i64: {}>, {}}}> ({{
    ^bb0(%a: tensor<f32>, %b: tensor<f32>):
      %sum = stablehlo.add %a, %b : tensor<f32>
      stablehlo.return %sum : tensor<f32>
    }}) : (SMALL, tensor<f32>) -> SMALL"""
_ON_SMALL = {
    "slice": "tensor.extract_slice %grid[0, 0] [2, 2] [1, 1] : GRID to SMALL",
    "hlo.slice": "stablehlo.slice %grid [0:2, 0:2] : (GRID) -> SMALL",
    "hlo.crop": """stablehlo.pad %small, %one, low = [0, 0], high = [-REST, -REST],
        interior = [REST, REST] : (SMALL, tensor<f32>) -> SMALL""",
    "hlo.shift": """stablehlo.pad %small, %one, low = [N, N], high = [-N, -N], interior = [0, 0]
        : (SMALL, tensor<f32>) -> SMALL""",
    "hlo.reduce": """stablehlo.reduce(%box init: %one) applies stablehlo.add across dimensions = [0, 1]
        : (tensor<NxNx2x2xf32>, tensor<f32>) -> SMALL""",
    "hlo.no_terms": "stablehlo.reduce(%flat init: %one) applies stablehlo.add across dimensions = [0, 1] : (tensor<0xNx2x2xf32>, tensor<f32>) -> SMALL",
    "reduce": "linalg.reduce { arith.addf } ins(%box : tensor<NxNx2x2xf32>) outs(%small : SMALL) dimensions = [0, 1]",
    "no_terms": "linalg.reduce { arith.subf } ins(%flat : tensor<0xNx2x2xf32>) outs(%small : SMALL) dimensions = [0, 1]",
    "hlo.window": _WINDOW.format(
        "N, N", "padding = dense<[[1, REST], [1, REST]]> : tensor<2x2xi64>"
    ),
    "hlo.stride": _WINDOW.format(
        "1, 1", "window_strides = array<i64: N, N>, base_dilations = array<i64: N, N>"
    ),
}
_AS_LISTS = {
    "hlo.axes": """"stablehlo.reverse"(%small) {dimensions = dense<0> : tensor<Nxi64>}
        : (SMALL) -> SMALL""",
    "hlo.padding": _WINDOW.format("1, 1", "padding = dense<0> : tensor<Nx2xi64>"),
}
_GIVING_A_NUMBER = {
    "tosa.shape": """%s = tosa.const_shape {values = dense<1> : tensor<Nxindex>} : () -> !tosa.shape<N>
        %t = tosa.reshape %one, %s : (tensor<f32>, !tosa.shape<N>) -> tensor<*xf32>
        %r = arith.negf %x : f32""",
    "alloc": "%m = memref.alloc() : BUFFER\n %r = memref.load %m[%i, %i] : BUFFER",
    "global": "%m = memref.get_global @g : BUFFER\n %r = memref.load %m[%i, %i] : BUFFER",
    "loops": """%r = affine.for %a = 0 to N iter_args(%s = %x) -> f32 {
        %t = arith.addf %s, %x : f32
        affine.yield %t : f32 }""",
    "lanes": """%v = vector.broadcast %x : f32 to vector<Nxf32>
        %r = vector.reduction <add>, %v : vector<Nxf32> into f32""",
    "rows": """%v = arith.constant dense<1.0> : vector<Nx4xf32>
        %w = vector.insert %x, %v[0, 1] : f32 into vector<Nx4xf32>
        %u = arith.addf %w, %v : vector<Nx4xf32>
        %r = vector.extract %u[%i, 1] : f32 from vector<Nx4xf32>""",
}
_CONSTANTS = {
    "%x": "1.0 : f32",
    "%c": "true",
    "%i": "1 : index",
    "%one": "dense<1.0> : tensor<f32>",
    "%small": "dense<[[1.0, 2.0], [3.0, 4.0]]> : SMALL",
    "%row": "dense<1.0> : ROW",
    "%box": "dense<1.0> : tensor<NxNx2x2xf32>",
    "%flat": "dense<> : tensor<0xNx2x2xf32>",
    "%grid": "dense<2.0> : GRID",
}
_TO_LOOPS = """stablehlo-legalize-to-linalg,convert-elementwise-to-linalg,linalg-decompose,
    linalg-fuse-elementwise-ops,one-shot-bufferize{bufferize-function-boundaries},
    convert-linalg-to-loops,canonicalize"""
_TO_LLVM = """convert-vector-to-llvm,expand-strided-metadata,lower-affine,convert-scf-to-cf,
    convert-to-llvm,reconcile-unrealized-casts"""
_STEPS = {"max_steps": 10_000}


def _program(type, body, size):
    lines = [
        f"{k} = arith.constant {v}" for k, v in _CONSTANTS.items() if re.search(rf"{k}\b", body)
    ]
    text = "\n".join([f"func.func @main() -> {type} {{", *lines, body, f"return %r : {type}", "}"])
    text += "\nmemref.global @g : BUFFER = sparse<[[0, 1]], [2.0]>" * ("@g" in body)
    words = {
        "GRID": GRID,
        "ROW": ROW,
        "SMALL": SMALL,
        "BUFFER": BUFFER,
        "REST": size - 2,
        "N": size,
    }
    for word, meaning in words.items():
        text = text.replace(word, str(meaning))
    return text


def programs(size):
    for type, ops in ("GRID", _ON_GRID), ("SMALL", _ON_SMALL | _AS_LISTS):
        yield from ((name, _program(type, f"%r = {op}", size)) for name, op in ops.items())
    yield from ((name, _program("f32", body, size)) for name, body in _GIVING_A_NUMBER.items())


def _lowered(text):
    return irkit.apply(text, _TO_LOOPS)


def _shown(*views):
    return [view._repr_mimebundle_() for view in views]


ACTIONS = {
    "print": lambda text: str(irkit.parse(text)),
    "fold": lambda text: str(irkit.apply(text, "canonicalize,cse")),
    "tile": lambda text: irkit.apply(
        text, "stablehlo-legalize-to-linalg,linalg-tile{tile-sizes=3,3}"
    ),
    "unroll": lambda text: irkit.apply(text, "func.func(affine-loop-unroll{unroll-factor=-1})"),
    "lower": lambda text: str(_lowered(text)),
    "translate": lambda text: to_llvm_ir(irkit.apply(_lowered(text), _TO_LLVM)),
    "run": lambda text: repr(irkit.run(text, **_STEPS)),
    "run lowered": lambda text: irkit.run(_lowered(text), **_STEPS),
    "run natively": lambda text: irkit.run(text, engine="native", timeout=0.5),
    "blame": lambda text: repr(irkit.blame(text, "canonicalize", **_STEPS)),
    "show": lambda text: _shown(
        irkit.listing(text),
        irkit.graph(text),
        irkit.trace(text, "canonicalize"),
        irkit.watch(text, **_STEPS),
    ),
}


class Hang(BaseException):
    """Not an `Exception`, so that nothing in irkit can catch it."""


def _give_up(*_):
    raise Hang


def outcome(act, text):
    signal.setitimer(signal.ITIMER_PROF, 10)
    try:
        act(text)
    except irkit.Error as error:
        located = [each.message for each in error.diagnostics if each.line]
        is_fault = not located or "than there is" in located[0]
        return f"FAULT: {error!r:.200}" if is_fault else f"refused: {located[0]:.200}"
    except (Exception, Hang) as error:
        return f"FAULT: {error!r:.100} {traceback.format_tb(error.__traceback__)[-3:]}"
    return "done"


def main(size, *actions):
    resource.setrlimit(resource.RLIMIT_DATA, (1 << 30, 1 << 30))
    resource.setrlimit(resource.RLIMIT_AS, (10 << 30, 10 << 30))  # Graphviz reserves 4 GiB
    signal.signal(signal.SIGPROF, _give_up)
    for name, text in programs(int(size)):
        for action in actions or ACTIONS:
            print(f"{name}, {action}: {outcome(ACTIONS[action], text)}", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])

"""Like `shapes`, for programs on tensors: chains, fans, nests and many functions."""

from shapes import commas

T = "tensor<8x8xf32>"
ROW = "tensor<1x8xf32>"
ARITH = "arith.addf", "arith.mulf", "arith.subf"
STABLEHLO = "stablehlo.add", "stablehlo.multiply", "stablehlo.subtract"
BOUNDS = [f"%c{number} = arith.constant {number} : index" for number in (0, 1, 8)]


def _function(lines, *results, name="@main", arguments=f"%v0: {T}, %y: {T}"):
    body, types = "\n".join(lines), commas([T] * len(results))
    end = f"return {commas(results)} : {types}"
    return f"func.func {name}({arguments}) -> ({types}) {{\n{body}\n{end}\n}}\n"


def _step(i, names=ARITH, other="%y"):
    return f"%v{i + 1} = {names[i % len(names)]} %v{i}, {other} : {T}"


def _call(i, callee):
    return f"%v{i + 1} = func.call @{callee}(%v{i}, %y) : ({T}, {T}) -> {T}"


def _matmul(result, left, init):
    return f"{result} = linalg.matmul ins({left}, %y : {T}, {T}) outs({init} : {T}) -> {T}"


def elementwise_chain(n, names=ARITH):
    return _function([_step(i, names) for i in range(n)], f"%v{n}")


def elementwise_sum(n):
    """Each link of the chain reads an argument of its own."""
    arguments = commas([f"%v0: {T}", *[f"%a{i}: {T}" for i in range(n)]])
    return _function([_step(i, other=f"%a{i}") for i in range(n)], f"%v{n}", arguments=arguments)


def elementwise_fan(n, names=ARITH):
    """One result feeds `n` ops, which are all returned."""
    lines = [_step(0, names)] + [f"%r{i} = {names[i % 3]} %v1, %y : {T}" for i in range(n)]
    return _function(lines, *[f"%r{i}" for i in range(n)])


def elementwise_ladder(n):
    """Each result is used by the next two ops."""
    return _function([_step(i, other=f"%v{max(i - 1, 0)}") for i in range(n)], f"%v{n}")


def matmul_chain(n):
    """All start from the same zeros, so each needs a copy."""
    lines = ["%zero = arith.constant 0.0 : f32", f"%empty = tensor.empty() : {T}"]
    lines += [f"%zeros = linalg.fill ins(%zero : f32) outs(%empty : {T}) -> {T}"]
    return _function(
        lines + [_matmul(f"%v{i + 1}", f"%v{i}", "%zeros") for i in range(n)], f"%v{n}"
    )


def updates_in_place(n):
    return _function([_matmul(f"%v{i + 1}", "%y", f"%v{i}") for i in range(n)], f"%v{n}")


def updated_slices(n):
    lines = ["%one = arith.constant 1.0 : f32"]
    for i in range(n):
        where = f"[{i % 8}, 0] [1, 8] [1, 1]"
        lines += [
            f"%s{i} = tensor.extract_slice %v{i}{where} : {T} to {ROW}",
            f"%f{i} = linalg.exp ins(%s{i} : {ROW}) outs(%s{i} : {ROW}) -> {ROW}",
            f"%v{i + 1} = tensor.insert_slice %f{i} into %v{i}{where} : {ROW} into {T}",
        ]
    return _function(lines, f"%v{n}")


def updated_elements(n):
    lines = [*BOUNDS]
    for i in range(n):
        lines += [
            f"%e{i} = tensor.extract %v{i}[%c0, %c1] : {T}",
            f"%v{i + 1} = tensor.insert %e{i} into %v{i}[%c1, %c0] : {T}",
        ]
    return _function(lines, f"%v{n}")


def _loop(result, i, start):
    return f"{result} = scf.for %i{i} = %c0 to %c8 step %c1 iter_args(%a{i} = {start}) -> {T} {{"


def loops_in_turn(n):
    lines = [*BOUNDS]
    for i in range(n):
        lines += [_loop(f"%v{i + 1}", i, f"%v{i}"), _matmul("%m", "%y", f"%a{i}")]
        lines += [f"scf.yield %m : {T} }}"]
    return _function(lines, f"%v{n}")


def loops_in_a_nest(n):
    lines = [*BOUNDS, *[_loop(f"%r{i}", i, f"%a{i - 1}" if i else "%v0") for i in range(n)]]
    lines += [_matmul(f"%r{n}", "%y", f"%a{n - 1}")]
    return _function(lines + [f"scf.yield %r{i} : {T} }}" for i in range(n, 0, -1)], "%r0")


def carried_tensors(n):
    """One loop updates `n` tensors, which all start as the same one."""
    starts, types = commas(f"%a{i} = %v0" for i in range(n)), commas([T] * n)
    header = f"%r:{n} = scf.for %i = %c0 to %c8 step %c1 iter_args({starts}) -> ({types}) {{"
    lines = [*BOUNDS, header, *[_matmul(f"%m{i}", "%y", f"%a{i}") for i in range(n)]]
    lines += [f"scf.yield {commas(f'%m{i}' for i in range(n))} : {types} }}"]
    return _function(lines, *[f"%r#{i}" for i in range(n)])


def reshaped_chain(n):
    flat, lines = "tensor<64xf32>", []
    for i in range(n):
        lines += [
            f"%f{i} = tensor.collapse_shape %v{i} [[0, 1]] : {T} into {flat}",
            f"%s{i} = arith.mulf %f{i}, %f{i} : {flat}",
            f"%e{i} = tensor.expand_shape %s{i} [[0, 1]] output_shape [8, 8] : {flat} into {T}",
            f"%v{i + 1} = arith.addf %e{i}, %y : {T}",
        ]
    return _function(lines, f"%v{n}")


def dynamic_chain(n):
    """The size of each result is that of the one before."""
    return elementwise_chain(n).replace("8x8", "?x8")


def conditional_updates(n):
    lines = []
    for i in range(n):
        lines += [f"%v{i + 1} = scf.if %flag -> {T} {{", _matmul("%m", "%y", f"%v{i}")]
        lines += [f"scf.yield %m : {T} }} else {{ scf.yield %v{i} : {T} }}"]
    return _function(lines, f"%v{n}", arguments=f"%v0: {T}, %y: {T}, %flag: i1")


def tensor_functions(n, names=ARITH):
    """`main` calls them all."""
    body = [_step(0, names), _step(1, names)]
    callees = [_function(body, "%v2", name=f"private @f{i}") for i in range(n)]
    return "".join(callees) + _function([_call(i, f"f{i}") for i in range(n)], f"%v{n}")


def tensor_call_chain(n):
    links = [_function([_step(0), _call(1, f"f{i + 1}")], "%v2", name=f"@f{i}") for i in range(n)]
    return "".join(links) + _function([], "%v0", name=f"@f{n}")


def stablehlo_chain(n):
    lines = ["%zero = stablehlo.constant dense<0.0> : tensor<f32>"]
    for i in range(n):
        lines += [
            f"%d{i} = stablehlo.dot_general %v{i}, %y, contracting_dims = [1] x [0]"
            f" : ({T}, {T}) -> {T}",
            f"%s{i} = stablehlo.reduce(%d{i} init: %zero) applies stablehlo.add"
            f" across dimensions = [1] : ({T}, tensor<f32>) -> tensor<8xf32>",
            f"%b{i} = stablehlo.broadcast_in_dim %s{i}, dims = [0] : (tensor<8xf32>) -> {T}",
            f"%v{i + 1} = stablehlo.divide %d{i}, %b{i} : {T}",
        ]
    return _function(lines, f"%v{n}")


def stablehlo_fan(n):
    return elementwise_fan(n, STABLEHLO)


def stablehlo_functions(n):
    return tensor_functions(n, STABLEHLO)


def stablehlo_concatenation(n):
    whole, parts = f"tensor<{8 * n}x8xf32>", commas(f"%v{i + 1}" for i in range(n))
    lines = [_step(i, STABLEHLO) for i in range(n)]
    lines += [
        f"%all = stablehlo.concatenate {parts}, dim = 0 : ({commas([T] * n)}) -> {whole}",
        f"%r = stablehlo.slice %all [4:12, 0:8] : ({whole}) -> {T}",
    ]
    return _function(lines, "%r")


def tosa_chain(n):
    lines = [f"%v{i + 1} = tosa.add %v{i}, %y : ({T}, {T}) -> {T}" for i in range(n)]
    return _function(lines, f"%v{n}")

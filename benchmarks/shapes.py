"""Inputs that grow in one direction each: `shape(n)` is MLIR text, about `n` times some unit."""

from math import isqrt

from inputs import arith_and_scf

OPERATORS = ["addi", "xori", "muli", "subi", "ori"]
BUFFER = "memref<64x64xi32>"
ROW = "vector<4xi32>"


def _function(lines, result, name="main", arguments="%x: i32, %y: i32", visibility=""):
    body, header = "\n".join(lines), f"func.func {visibility} @{name}({arguments}) -> i32"
    return f"{header} {{\n{body}\nreturn {result} : i32\n}}\n"


def commas(items):
    return ", ".join(map(str, items))


def _step(i, other="%y"):
    return f"%v{i + 1} = arith.{OPERATORS[i % len(OPERATORS)]} %v{i}, {other} : i32"


START = "%v0 = arith.addi %x, %y : i32"


def random_functions(n):
    return arith_and_scf(n, seed=n, keeps_all=True)


def one_huge_block(n):
    return arith_and_scf(1, seed=n, statements=n // 4, keeps_all=True)


def uses_of_one_value(n):
    return _function([START, *map(_step, range(n))], f"%v{n}")


def chain_of_constants(n):
    lines = ["%v0 = arith.constant 1 : i32"]
    for i in range(n):
        lines += [f"%c{i} = arith.constant {i + 2} : i32", _step(i, f"%c{i}")]
    return _function(lines, f"%v{n}")


def blocks(n):
    lines = ["%flag = arith.cmpi slt, %x, %y : i32", "cf.br ^b0(%x : i32)"]
    for i in range(n):
        lines += [
            f"^b{i}(%v{i}: i32):",
            f"%w{i} = arith.addi %v{i}, %y : i32",
            f"cf.cond_br %flag, ^b{i + 1}(%w{i} : i32), ^b{n}(%v{i} : i32)",
        ]
    return _function([*lines, f"^b{n}(%end: i32):"], "%end")


def operands_of_one_op(n):
    types, values = commas(["i32"] * n), commas(f"%v{i + 1}" for i in range(n))
    call = f"%r = call @last({values}) : ({types}) -> i32"
    callee = _function([], f"%a{n - 1}", "last", commas(f"%a{i}: i32" for i in range(n)))
    return callee + _function([START, *map(_step, range(n)), call], "%r")


def nested_conditionals(n):
    lines = [START]
    for i in range(n):
        lines += [f"%f{i} = arith.cmpi ne, %v{i}, %x : i32", f"%r{i} = scf.if %f{i} -> i32 {{"]
        lines.append(_step(i))
    for i in reversed(range(n)):
        inner = f"%v{n}" if i == n - 1 else f"%r{i + 1}"
        lines += [f"scf.yield {inner} : i32", "} else {", f"scf.yield %v{i} : i32", "}"]
    return _function(lines, "%r0")


def nested_loops(n, factor=None):
    """Each level has an op that could leave its own loop, and none further out."""
    lines = [START]
    for i in range(n):
        lines += [
            f"%r{i} = scf.for %i{i} = %x to %y step %y iter_args(%a{i} = %v{i}) -> i32 : i32 {{"
        ]
        lines += [
            f"%h{i} = arith.muli {factor or f'%v{i}'}, %y : i32",
            f"%v{i + 1} = arith.xori %a{i}, %h{i} : i32",
        ]
    lines += [f"scf.yield {f'%r{i}' if i < n else f'%v{n}'} : i32 }}" for i in range(n, 0, -1)]
    return _function(lines, "%r0")


def nest_around_a_store(n):
    """No op of it has a result, so only the store at the bottom keeps each alive."""
    lines = ["%m = memref.alloca() : memref<i32>"]
    lines += [f"scf.for %i{i} = %x to %y step %y : i32 {{" for i in range(n)]
    lines += ["memref.store %x, %m[] : memref<i32>", "}" * n, "%r = memref.load %m[] : memref<i32>"]
    return _function(lines, "%r")


def _chain_of_calls(n, link, visibility="private"):
    """`link(call)` gives the lines of a function that calls the next, and leaves `%r`."""
    parts = [_function([START], "%v0", "f0", visibility=visibility)]
    for i in range(1, n + 1):
        lines = link(f"func.call @f{i - 1}(%v0, %y) : (i32, i32) -> i32")
        name, scope = ("main", "") if i == n else (f"f{i}", visibility)
        parts.append(_function([START, *lines], "%r", name, visibility=scope))
    return "".join(parts)


def private_calls(n, visibility="private"):
    return _chain_of_calls(
        n, lambda call: [f"%c = {call}", "%r = arith.muli %c, %x : i32"], visibility
    )


def public_calls(n):
    """Each function keeps a copy of all below it, so `n` is the size of the result."""
    return private_calls(isqrt(n), visibility="")


def calls_between_blocks(n):
    test = "%f = arith.cmpi slt, %v0, %y : i32", "cf.cond_br %f, ^call, ^end(%x : i32)", "^call:"
    return _chain_of_calls(
        n, lambda call: [*test, f"%c = {call}", "cf.br ^end(%c : i32)", "^end(%r: i32):"]
    )


def calls_in_conditionals(n):
    test = "%f = arith.cmpi slt, %v0, %y : i32", "%r = scf.if %f -> i32 {"
    return _chain_of_calls(
        n, lambda call: [*test, f"%c = {call}", "scf.yield %c : i32 } else { scf.yield %x : i32 }"]
    )


def complex_chain(n):
    type, names = "complex<f32>", ("add", "mul", "sub")
    lines = [f"%v{i + 1} = complex.{names[i % 3]} %v{i}, %y : {type}" for i in range(n)]
    body = "\n".join([*lines, f"return %v{n} : {type}"])
    return f"func.func @main(%v0: {type}, %y: {type}) -> {type} {{\n{body}\n}}\n"


def functions(n):
    """`main` calls them all, and each calls the first."""
    parts = [_function([START], "%v0", "f0")]
    for i in range(1, n):
        call = "%r = call @f0(%v1, %y) : (i32, i32) -> i32"
        parts.append(_function([START, _step(0, "%x"), call], "%r", f"f{i}"))
    calls = [f"%v{i + 1} = call @f{i}(%v{i}, %y) : (i32, i32) -> i32" for i in range(n)]
    return "".join(parts) + _function([START, *calls], f"%v{n}")


def global_buffers(n):
    type, lines = "memref<2xi32>", [START, "%zero = arith.constant 0 : index"]
    for i in range(n):
        lines += [f"%g{i} = memref.get_global @g{i} : {type}"]
        lines += [f"%l{i} = memref.load %g{i}[%zero] : {type}", _step(i, f"%l{i}")]
    declared = [f'memref.global "private" @g{i} : {type} = dense<[{i}, 1]>\n' for i in range(n)]
    return "".join(declared) + _function(lines, f"%v{n}")


def dense_constant(n):
    type = f"vector<{n}xi32>"
    lines = [
        f"%c = arith.constant dense<[{commas(i * 7 % 1009 for i in range(n))}]> : {type}",
        f"%d = arith.addi %c, %c : {type}",
        f"%r = vector.reduction <add>, %d : {type} into i32",
    ]
    return _function(lines, "%r")


def affine_loops(n):
    lines = [f"%m = memref.alloca() : {BUFFER}"]
    for k in range(n):
        lines += [
            "affine.for %i = 0 to 4 { affine.for %j = 0 to 4 {",
            f"affine.store %x, %m[%i + {k % 60}, %j] : {BUFFER}",
            f"%a = affine.load %m[%i + {k % 60}, %j] : {BUFFER}",
            "%b = arith.addi %a, %y : i32",
            f"affine.store %b, %m[%i + {k % 60}, %j * 2] : {BUFFER}",
            "} }",
        ]
    return _function([*lines, f"%r = affine.load %m[0, 0] : {BUFFER}"], "%r")


def vector_inserts(n, lanes=4):
    lines = [START, f"%w0 = vector.broadcast %x : i32 to {ROW}"]
    for i in range(n):
        lines += [
            f"%w{i + 1} = vector.insert %v{i}, %w{i}[{i % lanes}] : i32 into {ROW}",
            f"%e{i} = vector.extract %w{i + 1}[3] : i32 from {ROW}",
            _step(i, f"%e{i}"),
        ]
    return _function(lines, f"%v{n}")


def lane_never_written(n):
    """Each extract looks back along the inserts, as far as a fold may."""
    return vector_inserts(n, lanes=3)


def kernel(n):
    type, lines = "memref<64xi32>", ["%zero = arith.constant 0 : index"]
    lines += [f"%v0 = memref.load %m[%zero] : {type}"]
    for i in range(n):
        lines += [
            f"%f{i} = arith.cmpi slt, %v{i}, %y : i32",
            f"scf.if %f{i} {{ memref.store %v{i}, %m[%zero] : {type} }}",
            _step(i),
        ]
    return f"func.func @main(%m: {type}, %y: i32) {{\n" + "\n".join(lines) + "\nreturn\n}\n"


def _types(width):
    return commas(["si32"] * width)


def _table(name, width):
    names = commas(f'"{name}_{i}"' for i in range(width))
    return f"%{name} = named_table @{name} as [{names}] : rel<{_types(width)}>"


def _plan(lines, root, width):
    return (
        "substrait.plan version 0 : 85 : 0 {\n"
        'extension_urn @std at "extension:io.substrait:functions_comparison"\n'
        'extension_function @eq at @std["equal:any_any"]\n'
        "relation {\n" + "\n".join(lines) + f"\nyield {root} : rel<{_types(width)}>\n}}\n}}\n"
    )


def _filter(result, input, width, columns):
    row = f"!substrait.struct<{_types(width)}>"
    reads = [f"%c{i} = field_reference %row[{c}] : {row}" for i, c in enumerate(columns)]
    return [
        f"{result} = filter {input} : rel<{_types(width)}> {{\n^bb0(%row: {row}):",
        *reads,
        "%same = call @eq(%c0, %c1) : (si32, si32) -> si1\nyield %same : si1\n}",
    ]


def wide_plan(n):
    """A filter on a product of two tables of `n` columns, of which half are kept."""
    one, both = f"rel<{_types(n)}>", f"rel<{_types(2 * n)}>"
    lines = [_table("a", n), _table("b", n), f"%c = cross %a x %b : {one} x {one}"]
    lines += _filter("%f", "%c", 2 * n, (0, n))
    lines += [f"%e = emit [{commas(range(0, 2 * n, 2))}] from %f : {both} -> {one}"]
    return _plan(lines, "%e", n)


def deep_plan(n):
    """Filters and limits in turn."""
    lines = [_table("r0", 4)]
    for i in range(n):
        lines += _filter(f"%f{i}", f"%r{i}", 4, (i % 3, 2))
        lines += [f"%r{i + 1} = fetch {n - i} from %f{i} : rel<{_types(4)}>"]
    lines += [f"%e = emit [0] from %r{n} : rel<{_types(4)}> -> rel<si32>"]
    return _plan(lines, "%e", 1)


def chained_trees(n):
    """Each of a plan's trees but the first is the one before."""
    reads = [_table("r", 1), *[f"%r = reference {i} : rel<si32>" for i in range(n)]]
    trees = [f"relation {{\n{read}\nyield %r : rel<si32>\n}}\n" for read in reads]
    return f"substrait.plan version 0 : 85 : 0 {{\n{''.join(trees)}}}\n"


def union_of_tables(n):
    lines = [_table(f"t{i}", 4) for i in range(n)]
    lines += [f"%u = set union_all {commas(f'%t{i}' for i in range(n))} : rel<{_types(4)}>"]
    lines += _filter("%f", "%u", 4, (0, 1))
    lines += [f"%e = emit [2] from %f : rel<{_types(4)}> -> rel<si32>"]
    return _plan(lines, "%e", 1)


def carried_values(n):
    """A loop with `n` of them, of which every other one never changes."""
    starts, types = commas(f"%a{i} = %x" for i in range(n)), commas(["i32"] * n)
    lines = [f"%r:{n} = scf.for %i = %x to %y step %y iter_args({starts}) -> ({types}) : i32 {{"]
    lines += [f"%b{i} = arith.addi %a{i}, %a{(i + 1) % n} : i32" for i in range(0, n, 2)]
    yielded = commas(f"%a{i}" if i % 2 else f"%b{i}" for i in range(n))
    lines += [f"scf.yield {yielded} : {types} }}", START]
    return _function(lines + [_step(i, f"%r#{i}") for i in range(n)], f"%v{n}")


def cases_of_a_switch(n):
    lines = ["%i = arith.index_cast %x : i32 to index", "%r = scf.index_switch %i -> i32"]
    for i in range(n):
        lines += [f"case {i} {{ %c = arith.constant {i} : i32", "%s = arith.addi %c, %y : i32"]
        lines += ["scf.yield %s : i32 }"]
    return _function([*lines, "default { scf.yield %y : i32 }"], "%r")


def invariants_in_a_nest(n):
    """Each level has an op that can leave all the loops."""
    return nested_loops(n, factor="%x")

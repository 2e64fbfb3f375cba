"""Seeded random programs to measure with."""

import random

INTEGER_OPS = ["addi", "subi", "muli", "andi", "ori", "xori", "minsi", "maxui", "shli", "divsi"]
FLOAT_OPS = ["addf", "subf", "mulf", "divf", "maximumf"]
PREDICATES = ["eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ugt"]
TYPES = ["i32", "i64", "f32"]


class Writer:
    """About one op in six is a constant, with a random value, and one in twelve has regions."""

    def __init__(self, seed, keeps_all):
        self.keeps_all = keeps_all
        self.rng = random.Random(seed)
        self.lines, self.ops, self.depth = [], 0, 0

    def line(self, text, ops=1):
        self.lines.append("  " * self.depth + text)
        self.ops += ops

    def define(self, text):
        name = f"%v{self.ops}"
        self.line(f"{name} = {text}")
        return name

    def body(self, scope, type, size):
        inner = {key: values[-8:] for key, values in scope.items()}
        self.depth += 1
        for _ in range(size):
            self.statement(inner)
        types = TYPES if self.depth == 1 and self.keeps_all else [type]
        values = ", ".join(inner[each][-1] for each in types)
        self.line(f"{'return' if self.depth == 1 else 'scf.yield'} {values} : {', '.join(types)}")
        self.depth -= 1

    def statement(self, scope):
        rng = self.rng
        type, roll = rng.choice(TYPES), rng.random()
        a, b = (rng.choice(scope[type][-8:]) for _ in "ab")
        if roll < 0.2:
            number = f"{rng.uniform(-9, 9):.3f}" if type == "f32" else rng.randint(-999, 999)
            result = self.define(f"arith.constant {number} : {type}")
        elif roll < 0.3:
            test = "cmpf olt" if type == "f32" else f"cmpi {rng.choice(PREDICATES)}"
            condition = self.define(f"arith.{test}, {a}, {b} : {type}")
            result = self.define(f"arith.select {condition}, {a}, {b} : {type}")
        elif roll < 0.36 and self.depth < 3:
            carried = f"%x{self.ops}"
            result = self.define(
                f"scf.for %i{self.ops} = %lo to %hi step %by "
                f"iter_args({carried} = {a}) -> ({type}) {{"
            )
            self.body({**scope, type: [*scope[type][-7:], carried]}, type, rng.randint(2, 8))
            self.line("}", ops=0)
        elif roll < 0.42 and self.depth < 3:
            result = self.define(f"scf.if %flag -> ({type}) {{")
            self.body(scope, type, rng.randint(1, 4))
            self.line("} else {", ops=0)
            self.body(scope, type, rng.randint(1, 4))
            self.line("}", ops=0)
        else:
            name = rng.choice(FLOAT_OPS if type == "f32" else INTEGER_OPS)
            result = self.define(f"arith.{name} {a}, {b} : {type}")
        if self.keeps_all:
            combine = "addf" if type == "f32" else "xori"
            result = self.define(f"arith.{combine} {result}, {scope[type][-1]} : {type}")
        scope[type].append(result)


def arith_and_scf(ops, seed, statements=40, keeps_all=False):
    """Functions of `statements` top-level statements each, with at least `ops` ops in all.

    With `keeps_all`, statements feed the functions' results, so that a pass finds little dead code.
    """
    writer = Writer(seed, keeps_all)
    results = f"({', '.join(TYPES)})" if keeps_all else "i32"
    while writer.ops < ops:
        writer.line(
            f"func.func @f{writer.ops}(%a: i32, %b: i64, %c: f32, %flag: i1, "
            f"%lo: index, %hi: index, %by: index) -> {results} {{"
        )
        writer.body({"i32": ["%a"], "i64": ["%b"], "f32": ["%c"]}, "i32", statements)
        writer.line("}", ops=0)
    return "\n".join(writer.lines) + "\n"


def matmuls(ops, seed):
    """Layers `relu(a @ b + bias)` on tensors, of many shapes. `ops` counts the lowered ops."""
    rng, functions = random.Random(seed), []
    for n in range(max(ops // 200, 1)):
        rows, depth, columns = (rng.randrange(2, 200) for _ in range(3))
        shapes = (rows, depth), (depth, columns), (rows, columns)
        a, b, c = (f"tensor<{height}x{width}xf32>" for height, width in shapes)
        functions.append(f"""func.func @f{n}(%a: {a}, %b: {b}, %bias: {c}) -> {c} {{
  %zero = arith.constant 0.0 : f32
  %zeros = arith.constant dense<0.0> : {c}
  %empty = tensor.empty() : {c}
  %init = linalg.fill ins(%zero : f32) outs(%empty : {c}) -> {c}
  %product = linalg.matmul ins(%a, %b : {a}, {b}) outs(%init : {c}) -> {c}
  %sum = arith.addf %product, %bias : {c}
  %relu = arith.maximumf %sum, %zeros : {c}
  return %relu : {c}
}}
""")
    return "".join(functions)


def one_block(ops, seed):
    """One function whose only block is a random data flow graph."""
    rng, lines = random.Random(seed), ["func.func @f(%0: i32, %1: i32) -> i32 {"]
    for n in range(2, ops):
        other = rng.randrange(max(n - 50, 0), n)
        lines.append(f"  %{n} = arith.{rng.choice(INTEGER_OPS)} %{n - 1}, %{other} : i32")
    return "\n".join([*lines, f"  return %{ops - 1} : i32", "}", ""])


def many_blocks(ops, seed):
    """One function of blocks with five ops each, which branch a short way forwards or back."""
    rng, blocks = random.Random(seed), ops // 5
    lines = ["func.func @f(%a: i32, %b: i32) -> i32 {", "  cf.br ^bb0(%a : i32)"]
    for n in range(blocks):
        lines += [f"^bb{n}(%x{n}: i32):", f"  %y{n} = arith.addi %x{n}, %a : i32"]
        lines += [
            f"  %{new}{n} = arith.{rng.choice(INTEGER_OPS)} %{old}{n}, %b : i32"
            for old, new in ("yz", "zw")
        ]
        lines.append(f"  %c{n} = arith.cmpi {rng.choice(PREDICATES)}, %w{n}, %a : i32")
        far = min(max(n + rng.randint(-6, 6), 0), blocks)
        lines.append(f"  cf.cond_br %c{n}, ^bb{n + 1}(%w{n} : i32), ^bb{far}(%y{n} : i32)")
    return "\n".join([*lines, f"^bb{blocks}(%last: i32):", "  return %last : i32", "}", ""])


def deep_nests(ops, seed, depth=50):
    """Functions of `depth` loops inside one another, with two more ops at each level."""
    rng, lines = random.Random(seed), []
    for function in range(max(ops // (4 * depth), 1)):
        lines.append(f"func.func @f{function}(%x0: i32, %lo: index, %hi: index) -> i32 {{")
        for n in range(depth):
            indent, name = "  " * (n + 1), rng.choice(INTEGER_OPS)
            lines += [
                f"{indent}%a{n} = arith.{name} %x{n}, %x{rng.randint(0, n)} : i32",
                f"{indent}%r{n} = scf.for %i{n} = %lo to %hi step %lo "
                f"iter_args(%x{n + 1} = %a{n}) -> (i32) {{",
            ]
        result = f"%x{depth}"
        for n in reversed(range(depth)):
            indent = "  " * (n + 1)
            lines += [f"{indent}  scf.yield {result} : i32", f"{indent}}}"]
            result = f"%b{n}"
            lines.append(f"{indent}{result} = arith.{rng.choice(INTEGER_OPS)} %r{n}, %a{n} : i32")
        lines += [f"  return {result} : i32", "}"]
    return "\n".join(lines) + "\n"


def dense_constants(elements, seed):
    """An integer and a float tensor, in decimal, with `elements` between them."""
    rng, size = random.Random(seed), elements // 2
    integers = ", ".join(str(rng.randint(-999, 999)) for _ in range(size))
    floats = ", ".join(f"{rng.gauss(0, 1):.6e}" for _ in range(size))
    types = f"tensor<{size}xi32>, tensor<{size}xf32>"
    return (
        f"func.func @f() -> ({types}) {{\n"
        f"  %0 = arith.constant dense<[{integers}]> : tensor<{size}xi32>\n"
        f"  %1 = arith.constant dense<[{floats}]> : tensor<{size}xf32>\n"
        f"  return %0, %1 : {types}\n}}\n"
    )

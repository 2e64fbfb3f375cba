"""Random functions of structured ops on small integer arrays, with arguments to run them on."""

import math

import numpy as np

from irkit.dialects import linalg
from irkit.ir import registry

LAID_OUT = sorted(
    name
    for name, cls in registry.ops.items()
    if issubclass(cls, linalg.LaidOut) and len(cls.layout.loops) <= 6 and "rng" not in name
)
# Subtraction and xor between steps make the order of a reduction matter.
BINARY = ["addi", "subi", "muli", "xori", "maxsi"]


def listed(items):
    return ", ".join(map(str, items))


class Array:
    def __init__(self, name, shape, written):
        self.name, self.shape, self.written = name, tuple(shape), list(written)


class Program:
    """On "tensor" or "memref". Each size is written as `?` with probability `dynamic`."""

    def __init__(self, rng, kind, dynamic=None):
        self.rng, self.kind = rng, kind
        self.dynamic = rng.choice([0, 0, 0.4, 1]) if dynamic is None else dynamic
        self.lines, self.parameters, self.arguments, self.made = [], [], [], []

    def type(self, array):
        return f"{self.kind}<{''.join(f'{size}x' for size in array.written)}i32>"

    def spelled(self, shape):
        return ["?" if self.rng.random() < self.dynamic else size for size in shape]

    def parameter(self, shape, written=None):
        array = Array(f"%a{len(self.arguments)}", shape, written or self.spelled(shape))
        numbers = [self.rng.randrange(-9, 10) for _ in range(math.prod(shape))]
        self.arguments.append(np.array(numbers, np.int32).reshape(shape))
        self.parameters.append(f"{array.name}: {self.type(array)}")
        return array

    def define(self, text, shape, written):
        array = Array(f"%v{len(self.lines)}", shape, written)
        self.lines.append(f"{array.name} = {text.format(type=self.type(array))}")
        return array

    def source(self, shape):
        """Often an earlier result, a constant, a fill or a cast, so that rewrites find work."""
        earlier, choice = [x for x in self.made if x.shape == tuple(shape)], self.rng.random()
        if earlier and choice < 0.7:
            return earlier[-1]
        if self.kind == "tensor" and 0.7 < choice < 0.8 and 0 not in shape:
            numbers = np.arange(math.prod(shape)).reshape(shape).tolist()
            return self.define(
                f"arith.constant dense<{self.rng.choice([3, numbers])}> : {{type}}", shape, shape
            )
        array = self.parameter(shape)
        if 0.8 < choice < 0.9:
            return self.apply("linalg.fill ins(%seven : i32)", [], [array])[0]
        return self.cast(array) if choice > 0.9 else array

    def cast(self, array):
        text = f"{self.kind}.cast {array.name} : {self.type(array)} to {{type}}"
        return self.define(text, array.shape, self.spelled(array.shape))

    def init(self, shape):
        return self.source(shape) if self.kind == "tensor" else self.parameter(shape)

    def group(self, word, arrays):
        types = listed(["i32" if x.name == "%seven" else self.type(x) for x in arrays])
        return f" {word}({listed(x.name for x in arrays)} : {types})" if arrays else ""

    def apply(self, head, inputs, inits, tail="", has_arrow=True):
        text, name = (
            head + self.group("ins", inputs) + self.group("outs", inits) + tail,
            f"%v{len(self.lines)}",
        )
        if self.kind == "memref":
            self.lines.append(text)
            return inits
        arrow = f" -> ({listed(map(self.type, inits))})" * has_arrow
        self.lines.append(f"{name}:{len(inits)} = {text}{arrow}")
        return [Array(f"{name}#{i}", x.shape, x.written) for i, x in enumerate(inits)]

    def new_shape(self):
        return [self.rng.choice([1, 2, 2, 3, 3, 4, 5]) for _ in range(self.rng.randint(0, 3))]

    def body(self, inputs, inits, loops):
        rng, values, lines = self.rng, [f"%x{i}" for i in range(inputs + inits)], []
        head = listed(f"{value}: i32" for value in values)
        values = [x for x in values if rng.random() < 0.75] + ["%seven"]
        if loops and rng.random() < 0.3:
            lines += [f"%i = linalg.index {rng.randrange(loops)} : index"]
            lines += ["%n = arith.index_cast %i : index to i32"]
            values.insert(0, "%n")
        total = values[0]
        for i, value in enumerate(values[1 : rng.choice([1, 9, 9, 9, 9])]):
            lines.append(f"%t{i} = arith.{rng.choice(BINARY)} {value}, {total} : i32")
            total = f"%t{i}"
        yielded = [total, *(rng.choice(values) for _ in range(inits - 1))]
        return head, "\n".join(
            [*lines, f"linalg.yield {listed(yielded)} : {listed(['i32'] * inits)}"]
        )

    def generic(self, last):
        rng, rank = self.rng, len(last.shape)
        order = rng.sample(range(rank), rank) if rng.random() < 0.5 else list(range(rank))
        sizes = [last.shape[order.index(loop)] for loop in range(rank)]
        inputs, maps = [last], [[f"d{loop}" for loop in order]]
        if rank < 3 and rng.random() < 0.3:
            sizes.append(rng.choice([2, 3]))
        loops = list(range(len(sizes)))
        for _ in range(rng.randint(0, 2)):
            picked = rng.sample(loops, rng.choice([len(loops), rng.randint(0, len(loops))]))
            terms = [(f"d{loop}", sizes[loop]) for loop in picked]
            if len(picked) > 1 and rng.random() < 0.3:
                (a, m), (b, n) = terms[:2]
                terms[0] = rng.choice(
                    [
                        (f"{a} * 2 + {b} + 1", 2 * m + n),
                        (f"{m - 1} - {a}", m),
                        (f"{a} floordiv 2", m),
                    ]
                )
            inputs.append(self.source([size for _, size in terms]))
            maps.append([term for term, _ in terms])
        kept = [loop for loop in loops if loop >= rank or rng.random() < 0.8]
        inits = []
        for _ in range(rng.choice([1, 1, 1, 2])):
            picked = rng.sample(kept, len(kept)) if rng.random() < 0.3 else kept
            picked = picked + picked[:1] * (rng.random() < 0.1)  # only a diagonal is written
            inits.append(self.init([sizes[loop] for loop in picked]))
            maps.append([f"d{loop}" for loop in picked])
        dims = listed(f"d{loop}" for loop in loops)
        maps = listed(f"affine_map<({dims}) -> ({listed(results)})>" for results in maps)
        kinds = listed('"parallel"' if loop in kept else '"reduction"' for loop in loops)
        head = f"linalg.generic {{indexing_maps = [{maps}], iterator_types = [{kinds}]}}"
        arguments, body = self.body(len(inputs), len(inits), len(loops))
        return self.apply(head, inputs, inits, f" {{\n^bb0({arguments}):\n{body}\n}}")

    def primitive(self, last):
        rng, dims = self.rng, list(range(len(last.shape)))
        name = rng.choice(["transpose", "broadcast", "reduce", "map"])
        if name == "transpose":
            dims = rng.sample(dims, len(dims))
            tail = f" permutation = [{listed(dims)}]"
        elif name == "broadcast":
            dims.insert(added := rng.randint(0, len(dims)), None)
            tail = f" dimensions = [{added}]"
        else:
            gone = [i for i in dims if name == "reduce" and rng.random() < 0.6]
            tail = f" dimensions = [{listed(gone)}]" * (name == "reduce")
            tail += " ({}) {{\n{}\n}}".format(*self.body(1, 1, len(dims)))
            dims = [i for i in dims if i not in gone]
        shape, written = (
            [2 if i is None else x[i] for i in dims] for x in (last.shape, last.written)
        )
        return self.apply(f"linalg.{name}", [last], [self.parameter(shape, written)], tail, False)

    def pointwise(self, last):
        name = self.rng.choice(["add", "sub", "max", "copy", "arith"])
        if name == "arith" and self.kind == "tensor":
            text = f"arith.muli {last.name}, {last.name} : {{type}}"
            return [self.define(text, last.shape, last.written)]
        inputs = [last] if name == "copy" else [last, self.source(last.shape)]
        return self.apply(f"linalg.{name.replace('arith', 'mul')}", inputs, [self.init(last.shape)])

    def named(self, _):
        cls = registry.ops[name := self.rng.choice([*LAID_OUT, *["linalg.matmul"] * 9])]
        layout, steps = cls.layout, dict.fromkeys(["strides", "dilations"], 1)
        sizes, attributes = {loop: self.rng.choice([1, 2, 3]) for loop in layout.loops}, ""
        if issubclass(cls, linalg.Windowed):
            steps = {key: self.rng.choice([1, 2]) for key in steps}
            type = f"tensor<{len(layout.windows)}xi64>"
            attributes = f" {{{listed(f'{k} = dense<{n}> : {type}' for k, n in steps.items())}}}"
        image = sizes | {
            x: (sizes[x] - 1) * steps["strides"] + (sizes[x.upper()] - 1) * steps["dilations"] + 1
            for x in layout.windows
        }
        inputs = [
            self.source([(sizes if i else image)[x] for x in letters])
            if letters
            else Array("%seven", (), ())
            for i, letters in enumerate(layout.operands[:-1])
        ]
        return self.apply(
            name + attributes, inputs, [self.init([sizes[x] for x in layout.operands[-1]])]
        )

    def reshape(self, last):
        shape, written, rank = last.shape, last.written, len(last.shape)
        if self.kind == "memref" or not rank:
            return [self.cast(last)]
        if rank > 1 and self.rng.random() < 0.6:
            groups = [[0, 1], *([i] for i in range(2, rank))]
            size = shape[0] * shape[1]
            text = f"tensor.collapse_shape {last.name} {groups} : {self.type(last)} into {{type}}"
            return [
                self.define(
                    text, [size, *shape[2:]], ["?" if "?" in written[:2] else size, *written[2:]]
                )
            ]
        inner = 2 if shape[0] % 2 == 0 else 1
        shape, groups = (
            [shape[0] // inner, inner, *shape[1:]],
            [[0, 1], *([i + 1] for i in range(1, rank))],
        )
        written = ["?" if written[0] == "?" else shape[0], inner, *written[1:]]
        sizes = listed(
            self.index(n) if x == "?" else n for n, x in zip(shape, written, strict=True)
        )
        text = f"tensor.expand_shape {last.name} {groups} output_shape [{sizes}] : {self.type(last)} into {{type}}"
        return [self.define(text, shape, written)]

    def index(self, number):
        return self.define(f"arith.constant {number} : index", (), ()).name

    def relayout(self, last):
        rng, rank = self.rng, len(last.shape)
        if self.kind == "memref" or not 0 < rank < 4:
            return [self.cast(last)]
        tiled, order = rng.sample(range(rank), rng.randint(1, rank)), rng.sample(range(rank), rank)
        tiles = {i: rng.choice([1, 2, 3]) for i in tiled}
        outer = [-(-last.shape[i] // tiles.get(i, 1)) for i in order]
        inner = self.spelled(tiles.values())
        sizes = listed(
            self.index(n) if x == "?" else n for n, x in zip(tiles.values(), inner, strict=True)
        )
        layout = f"outer_dims_perm = {order} inner_dims_pos = {tiled} inner_tiles = [{sizes}]"
        is_full = all(last.shape[i] % n == 0 for i, n in tiles.items()) and rng.random() < 0.7
        padding = "" if is_full else "padding_value(%seven : i32)"
        dest = self.parameter([*outer, *tiles.values()], self.spelled(outer) + inner)
        text = f"linalg.pack {last.name} {padding} {layout} into {dest.name} : {self.type(last)} -> {{type}}"
        packed = self.define(text, dest.shape, dest.written)
        if rng.random() < 0.4:
            return [packed]
        dest = self.source(last.shape)
        text = f"linalg.unpack {packed.name} {layout} into {dest.name} : {self.type(packed)} -> {{type}}"
        return [self.define(text, dest.shape, dest.written)]

    def text(self):
        rng, last = self.rng, self.source(self.new_shape())
        makers = [self.generic] * 6 + [self.primitive, self.pointwise, self.reshape] * 2
        for _ in range(rng.randint(1, 4)):
            if math.prod(last.shape) > 100:
                break
            results = rng.choice([*makers, self.named, self.relayout])(last)
            self.made += results
            last = rng.choice(results)
        results = [last, *(x for x in self.made if rng.random() < 0.1)] * (self.kind == "tensor")
        types = listed(map(self.type, results))
        return "\n".join(
            [
                f"func.func @main({listed(self.parameters)}) -> ({types}) {{",
                "%seven = arith.constant 7 : i32",
                *self.lines,
                f"return {listed(x.name for x in results)} : {types}" if results else "return",
                "}",
            ]
        )

"""Random programs that each apply one vector op to arguments, and print what comes of it."""

from math import prod

INTEGER_KINDS = ["add", "mul", "minui", "minsi", "maxui", "maxsi", "and", "or", "xor"]
FLOAT_KINDS = ["add", "mul", "minnumf", "maxnumf", "minimumf", "maximumf"]


def vec(shape, element):
    return f"vector<{''.join(f'{size}x' for size in shape)}{element}>"


def part(shape, element):
    return vec(shape, element) if shape else element


def loops_map(count, loops):
    results = ", ".join("0" if loop is None else f"d{loop}" for loop in loops)
    return f"affine_map<({', '.join(f'd{n}' for n in range(count))}) -> ({results})>"


class Case:
    """Each public method gives the text of an op and its result types."""

    def __init__(self, random):
        self.random = random
        self.element = random.choice(["i8", "i32", "f32", "f64"])
        self.arguments, self.setup, self.memory = [], [], None

    def _shape(self, least=1, most=3):
        return [self.random.randint(1, 4) for _ in range(self.random.randint(least, most))]

    def _literal(self, shape, element):
        if shape:
            return f"[{', '.join(self._literal(shape[1:], element) for _ in range(shape[0]))}]"
        if element == "i1":
            return self.random.choice(["true", "false"])
        # Odd numbers, so that no result hangs on the sign of a zero.
        return str(2 * self.random.randint(-4, 4) + 1) + ".0" * element.startswith("f")

    def _argument(self, type, literal):
        name = f"%a{len(self.arguments)}"
        self.arguments.append((name, type))
        self.setup.append(f"{name} = arith.constant {literal} : {type}")
        return name

    def _vector(self, shape, element=None):
        element = element or self.element
        return self._argument(vec(shape, element), f"dense<{self._literal(shape, element)}>")

    def _part(self, shape):
        if shape:
            return self._vector(shape)
        return self._argument(self.element, self._literal([], self.element))

    def _index(self, low, high):
        return self._argument("index", self.random.randint(low, high))

    def _type(self, shape):
        return vec(shape, self.element)

    def _kind(self):
        return self.random.choice(FLOAT_KINDS if self.element[0] == "f" else INTEGER_KINDS)

    def _maybe_masked(self, shape, op, type):
        if self.random.random() < 0.5:
            return op, [type]
        mask = self._vector(shape, "i1")
        return f"vector.mask {mask} {{ {op} }} : {vec(shape, 'i1')} -> {type}", [type]

    def _unary(self, name, source, result, middle=""):
        types = f"{self._type(source)} to {self._type(result)}"
        return f"vector.{name} {self._vector(source)}{middle} : {types}", [self._type(result)]

    def broadcast(self):
        shape = self._shape()
        source = [self.random.choice([1, n]) for n in shape[self.random.randint(0, len(shape)) :]]
        return self._unary("broadcast", source, shape)

    def shape_cast(self):
        factors, shapes = self._shape(2, 4), []
        for _ in range(2):
            shapes.append([1] * self.random.randint(1, 3))
            for factor in factors:
                shapes[-1][self.random.randrange(len(shapes[-1]))] *= factor
        return self._unary("shape_cast", *shapes)

    def transpose(self):
        shape = self._shape(2)
        order = self.random.sample(range(len(shape)), len(shape))
        return self._unary("transpose", shape, [shape[dim] for dim in order], f", {order}")

    def _block(self, shape):
        sizes = [self.random.randint(1, n) for n in shape]
        return [self.random.randint(0, n - m) for n, m in zip(shape, sizes, strict=True)], sizes

    def extract_slice(self):
        shape = self._shape()
        offsets, sizes = self._block(shape[: self.random.randint(1, len(shape))])
        options = f" {{offsets = {offsets}, sizes = {sizes}, strides = {[1] * len(sizes)}}}"
        return self._unary("extract_strided_slice", shape, sizes + shape[len(sizes) :], options)

    def insert_slice(self):
        shape = self._shape()
        offsets, sizes = self._block(shape)
        sizes = sizes[self.random.randrange(len(shape)) :]
        return (
            f"vector.insert_strided_slice {self._vector(sizes)}, {self._vector(shape)} "
            f"{{offsets = {offsets}, strides = {[1] * len(sizes)}}} "
            f": {self._type(sizes)} into {self._type(shape)}"
        ), [self._type(shape)]

    def shuffle(self):
        lhs = self._shape()
        rhs = [self.random.randint(1, 3), *lhs[1:]]
        mask = self.random.choices(range(lhs[0] + rhs[0]), k=self.random.randint(1, 4))
        types = f"{self._type(lhs)}, {self._type(rhs)}"
        op = f"vector.shuffle {self._vector(lhs)}, {self._vector(rhs)} {mask} : {types}"
        return op, [self._type([len(mask), *lhs[1:]])]

    def interleave(self):
        half = self._shape()
        whole = [*half[:-1], 2 * half[-1]]
        small, big = self._type(half), self._type(whole)
        if self.random.random() < 0.5:
            return f"vector.deinterleave {self._vector(whole)} : {big} -> {small}", [small] * 2
        operands = f"{self._vector(half)}, {self._vector(half)}"
        return f"vector.interleave {operands} : {small} -> {big}", [big]

    def bitcast(self):
        shape = self._shape()
        type = vec([*shape[:-1], 2 * shape[-1]], "i16")
        return f"vector.bitcast {self._vector(shape, 'i32')} : {vec(shape, 'i32')} to {type}", [
            type
        ]

    def from_elements(self):
        shape = self._shape(0, 2)
        elements = ", ".join(self._part([]) for _ in range(prod(shape)))
        return f"vector.from_elements {elements} : {self._type(shape)}", [self._type(shape)]

    def to_elements(self):
        shape = self._shape(0, 2)
        op = f"vector.to_elements {self._vector(shape)} : {self._type(shape)}"
        return op, [self.element] * prod(shape)

    def masks(self):
        type = vec(shape := self._shape(), "i1")
        if self.random.random() < 0.3:
            sizes = [self.random.randint(1, n) for n in shape]
            return f"vector.constant_mask {sizes} : {type}", [type]
        sizes = ", ".join(self._index(-1, n + 1) for n in shape)
        return f"vector.create_mask {sizes} : {type}", [type]

    def reduction(self):
        shape, acc = self._shape(1, 1), f", {self._part([])}" * self.random.randint(0, 1)
        kind = self._kind()
        op = f"vector.reduction <{kind}>, {self._vector(shape)}{acc} : {self._type(shape)}"
        op += f" into {self.element}"
        return self._maybe_masked(shape, op, self.element) if acc else (op, [self.element])

    def outer_product(self):
        shape = self._shape(1, 2)
        operands = ", ".join(map(self._part, (shape[:1], shape[1:], shape)))
        op = f"vector.outerproduct {operands} {{kind = #vector.kind<{self._kind()}>}}"
        op += f" : {self._type(shape[:1])}, {part(shape[1:], self.element)}"
        return self._maybe_masked(shape, op, self._type(shape))

    def contract(self):
        # Each loop is named by the operands that it indexes: lhs, rhs and acc.
        roles = ["lr", *self.random.choices(["la", "ra", "la", "ra", "lra", "lr"], k=3)]
        roles = roles[: self.random.randint(1, 4)]
        self.random.shuffle(roles)
        sizes = [self.random.randint(1, 3) for _ in roles]
        loops = [[n for n, role in enumerate(roles) if letter in role] for letter in "lra"]
        loops = [self.random.sample(each, len(each)) for each in loops]
        shapes = [[sizes[n] for n in each] for each in loops]
        maps = ", ".join(loops_map(len(roles), each) for each in loops)
        kinds = ", ".join('"parallel"' if "a" in role else '"reduction"' for role in roles)
        lhs, rhs, acc = (part(shape, self.element) for shape in shapes)
        op = f"vector.contract {{indexing_maps = [{maps}], iterator_types = [{kinds}]}} "
        op += f"{', '.join(map(self._part, shapes))} : {lhs}, {rhs} into {acc}"
        return self._maybe_masked(sizes, op, acc)

    def _memref(self, shape):
        type = f"memref<{''.join(f'{size}x' for size in shape)}{self.element}>"
        self.memory = type, shape, f"dense<{self._literal(shape, self.element)}>"
        self.arguments.append(("%m", type))
        return type

    def gather(self):
        shape, memref = self._shape(1, 2), self._memref([20])
        at = str([self.random.sample(range(16), shape[-1]) for _ in range(prod(shape[:-1]))])
        at = self._argument(vec(shape, "i32"), f"dense<{at if len(shape) > 1 else at[1:-1]}>")
        operands = f"%m[{self._index(0, 3)}][{at}], {self._vector(shape, 'i1')}"
        types = f"{memref}, {vec(shape, 'i32')}, {vec(shape, 'i1')}, {self._type(shape)}"
        rest, type = f"{operands}, {self._vector(shape)} : {types}", self._type(shape)
        if len(shape) == 1 and self.random.random() < 0.5:
            return f"vector.scatter {rest}", []
        return f"vector.gather {rest} into {type}", [type]

    def transfer(self):
        sizes, is_read = self._shape(), self.random.random() < 0.5
        memref, rank = self._memref(sizes), len(sizes)
        dims = self.random.sample(range(rank), self.random.randint(1, rank))
        if is_read and self.random.random() < 0.4:
            dims.insert(self.random.randint(0, len(dims)), None)
        shape = self._shape(len(dims), len(dims))
        place = f"%m[{', '.join(self._index(0, size - 1) for size in sizes)}]"
        options = f" {{permutation_map = {loops_map(rank, dims)}}}"
        if self.random.random() < 0.5:
            mask = self._vector([shape[dims.index(d)] for d in range(rank) if d in dims], "i1")
            options = f", {mask}{options}"
        type = self._type(shape)
        if is_read:
            op = f"vector.transfer_read {place}, {self._part([])}{options} : {memref}, {type}"
            return op, [type]
        op = f"vector.transfer_write {self._vector(shape)}, {place}{options} : {type}, {memref}"
        return op, []


OPS = [name for name in vars(Case) if not name.startswith("_")]


def _case(name, op_name, random):
    """The definitions of a case, and the statements that run it."""
    case = Case(random)
    op, types = getattr(case, op_name)()
    results = ", ".join(f"%r#{n}" for n in range(len(types)))
    assign, signature = f"%r:{len(types)} = " * bool(types), ", ".join(types)
    parameters = ", ".join(f"{value}: {type}" for value, type in case.arguments)
    values, inputs = (
        ", ".join(column) for column in [*zip(*case.arguments, strict=True)] or [()] * 2
    )
    text = f"func.func @{name}({parameters}) -> ({signature}) {{\n  {assign}{op}\n"
    text += f"  return {results}{f' : {signature}' * bool(types)}\n}}\n"
    run = [*case.setup, f"{assign}func.call @{name}({values}) : ({inputs}) -> ({signature})"]
    run += [f"vector.print %r#{n} : {type}" for n, type in enumerate(types)]
    if case.memory:
        type, shape, contents = case.memory
        text += f"memref.global @{name}_data : {type} = {contents}\n"
        row = vec([prod(shape)], case.element)
        flat = f"memref<{prod(shape)}x{case.element}>"
        run.insert(0, f"%m = memref.get_global @{name}_data : {type}")
        run += [
            "%zero = arith.constant 0 : index",
            f"%flat = memref.reinterpret_cast %m to offset: [0], sizes: [{prod(shape)}], "
            f"strides: [1] : {type} to {flat}",
            f"%all = vector.load %flat[%zero] : {flat}, {row}",
            f"vector.print %all : {row}",
        ]
    return text, run


def program(op_names, random):
    """A module whose `main` runs a case for each name."""
    text, calls = "", ""
    for number, op_name in enumerate(op_names):
        name = f"{op_name}{number}"
        definitions, run = _case(name, op_name, random)
        body = "".join(f"  {line}\n" for line in run)
        text += f"{definitions}func.func @run_{name}() {{\n{body}  return\n}}\n"
        calls += f"  call @run_{name}() : () -> ()\n"
    return f"{text}func.func @main() {{\n{calls}  return\n}}\n"

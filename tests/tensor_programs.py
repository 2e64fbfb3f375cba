"""Random, well-defined programs on tensors, which often use a value again after writing to it."""

from itertools import count

LONG, SHORT, GRID, OPEN = "tensor<8xi32>", "tensor<4xi32>", "tensor<2x4xi32>", "tensor<?xi32>"
SHAPES = {LONG: (8,), SHORT: (4,), GRID: (2, 4), OPEN: (4,)}
ARGUMENTS = [LONG, SHORT, SHORT, GRID, OPEN]
SCALARS = "%x: i32, %c: i1, %i: index"
"""`%i` is from 0 to 3."""
INDICES = "".join(f"%c{n} = arith.constant {n} : index\n" for n in range(5))


def loops_map(results, loops="d0"):
    return f"affine_map<({loops}) -> ({results})>"


class Scope:
    """Each `_op_` method emits a few ops. `values` has the names in sight, by type."""

    def __init__(self, program, values, depth):
        self.program, self.random, self.depth = program, program.random, depth
        self.values = {type: list(names) for type, names in values.items()}
        self.lines = []

    def inner(self, *arguments):
        scope = Scope(self.program, self.values, self.depth + 1)
        for name, type in arguments:
            scope.values.setdefault(type, []).append(name)
        return scope

    def pick(self, type):
        names = self.values[type]
        return self.random.choice(names[-2:] if self.random.random() < 0.6 else names)

    def type(self):
        return self.random.choice([LONG, LONG, SHORT, SHORT, SHORT, GRID, OPEN])

    def emit(self, text, *types, is_kept=True):
        names = [self.program.name() for _ in types]
        self.lines.append(f"{', '.join(names)} = {text}" if names else text)
        for name, type in zip(names, types, strict=True) if is_kept else ():
            self.values.setdefault(type, []).append(name)
        return names[0] if len(names) == 1 else names

    def grow(self, most):
        kinds = [name for name in dir(self) if name.startswith("_op_")]
        nested = [name for name in dir(self) if name.startswith("_nest_")] * (self.depth < 2)
        for _ in range(self.random.randint(1, max(most, 1))):
            is_nested = nested and self.random.random() < 0.25
            getattr(self, self.random.choice(nested if is_nested else kinds))()
        return self

    def text(self, last):
        return "\n".join([*self.lines, last])

    def place(self, type):
        return f"%c1, {self.pick('index')}" if type == GRID else self.pick("index")

    def dest(self, type):
        """For an op that overwrites all of it, so it may be empty."""
        is_empty = type == SHORT and self.random.random() < 0.4
        return self.pick("empty" if is_empty else type)

    def window(self):
        offset = self.random.choice(["0", "2", "4", self.pick("index")])
        return "[1] [4] [2]" if self.random.random() < 0.1 else f"[{offset}] [4] [1]"

    def update(self, value, type):
        """An op that can work in the buffer of `value`."""
        if self.random.random() < 0.4:
            text = f"tensor.insert {self.pick('i32')} into {value}[{self.place(type)}] : {type}"
        elif type == LONG and self.random.random() < 0.7:
            window = self.window()
            part = self.emit(f"tensor.extract_slice {value}{window} : {LONG} to {SHORT}", SHORT)
            window = window if self.random.random() < 0.8 else self.window()
            part = self.update(part, SHORT)
            text = f"tensor.insert_slice {part} into {value}{window} : {SHORT} into {LONG}"
        elif self.random.random() < 0.3:
            text = f"linalg.fill ins({self.pick('i32')} : i32) outs({value} : {type}) -> {type}"
        else:
            inputs = f"ins({self.pick(type)}, {value} : {type}, {type})"
            text = f"linalg.add {inputs} outs({value} : {type}) -> {type}"
        return self.emit(text, type)

    def _op_update(self):
        self.update(self.pick(type := self.type()), type)

    _op_update_again = _op_update

    def _op_extract(self):
        type = self.type()
        one = self.emit(f"tensor.extract {self.pick(type)}[{self.place(type)}] : {type}", "i32")
        self.emit(f"arith.addi {one}, {self.values['i32'][-2]} : i32", "i32")

    def _op_slice(self):
        self.emit(
            self.random.choice(
                [
                    f"tensor.extract_slice {self.pick(LONG)}{self.window()} : {LONG} to {SHORT}",
                    f"tensor.extract_slice {self.pick(GRID)}[1, 0] [1, 4] [1, 1] : {GRID} to {SHORT}",
                ]
            ),
            SHORT,
        )

    def _op_insert_slice(self):
        into = f"{self.pick(LONG)}{self.window()}"
        self.emit(f"tensor.insert_slice {self.pick(SHORT)} into {into} : {SHORT} into {LONG}", LONG)

    def _op_view(self):
        source, target, text = self.random.choice(
            [
                (SHORT, OPEN, "tensor.cast {} : {} to {}"),
                (OPEN, SHORT, "tensor.cast {} : {} to {}"),
                (GRID, LONG, "tensor.collapse_shape {} [[0, 1]] : {} into {}"),
                (LONG, GRID, "tensor.expand_shape {} [[0, 1]] output_shape [2, 4] : {} into {}"),
            ]
        )
        self.emit(text.format(self.pick(source), source, target), target)

    def _op_new(self):
        numbers = [self.random.randint(-9, 9) for _ in range(4)]
        elements = ", ".join(self.pick("i32") for _ in range(4))
        short, scalar = self.pick(SHORT), self.pick("i32")
        text, type = self.random.choice(
            [
                (f"arith.constant dense<{numbers}> : {SHORT}", SHORT),
                (f"arith.constant dense<{numbers * 2}> : {LONG}", LONG),
                (f"tensor.from_elements {elements} : {SHORT}", SHORT),
                (f"tensor.splat {scalar}[%c4] : {OPEN}", OPEN),
                (f"tensor.concat dim(0) {short}, {short} : ({SHORT}, {SHORT}) -> {LONG}", LONG),
                (f"tensor.empty() : {SHORT}", "empty"),
                (
                    f"tensor.pad {short} low[1] high[3] {{ ^bb0(%p: index): "
                    f"tensor.yield {scalar} : i32 }} : {SHORT} to {LONG}",
                    LONG,
                ),
                (
                    f"tensor.generate {{ ^bb0(%p: index): %e = tensor.extract {short}[%p] : {SHORT}"
                    f"\ntensor.yield %e : i32 }} : {SHORT}",
                    SHORT,
                ),
            ]
        )
        self.emit(text, type)

    def _op_select(self):
        type = self.type()
        self.emit(
            f"arith.select {self.pick('i1')}, {self.pick(type)}, {self.pick(type)} : {type}", type
        )

    def _op_compare(self):
        self.emit(f"arith.cmpi slt, {self.pick('i32')}, {self.pick('i32')} : i32", "i1")

    def _op_elementwise(self):
        type = self.type()
        inputs = f"ins({self.pick(type)}, {self.pick(type)} : {type}, {type})"
        self.emit(f"linalg.sub {inputs} outs({self.dest(type)} : {type}) -> {type}", type)

    def _generic(self, maps, inputs, outputs, body, loops=("parallel",)):
        def operands(pairs):
            return f"({', '.join(x for x, _ in pairs)} : {', '.join(t for _, t in pairs)})"

        kinds, types = ", ".join(f'"{kind}"' for kind in loops), [type for _, type in outputs]
        arguments = ", ".join(f"%e{n}: i32" for n in range(len(maps)))
        self.emit(
            f"linalg.generic {{indexing_maps = [{', '.join(maps)}], iterator_types = [{kinds}]}} "
            f"ins{operands(inputs)} outs{operands(outputs)} {{ ^bb0({arguments}): {body} }} "
            f"-> ({', '.join(types)})",
            *types,
        )

    def _op_generic(self):
        same, one = loops_map("d0"), [(self.pick(SHORT), SHORT)]
        copy, out = "linalg.yield %e0 : i32", [(self.dest(SHORT), SHORT)]
        match self.random.randrange(5):
            case 0:
                self._generic([same, loops_map("3 - d0")], one, [(self.pick(SHORT), SHORT)], copy)
            case 1:
                self._generic([same, loops_map("d0 + 2")], one, [(self.pick(LONG), LONG)], copy)
            case 2:
                body = "%n = arith.muli %e0, %e0 : i32\nlinalg.yield %e0, %n : i32, i32"
                self._generic([same] * 3, one, [*out, (self.dest(SHORT), SHORT)], body)
            case 3:
                read = f"%n = tensor.extract {self.pick(SHORT)}[%c0] : {SHORT}\n"
                body = f"{read}%s = arith.subi %e0, %n : i32\nlinalg.yield %s : i32"
                self._generic([same, same], one, out, body)
            case _:
                maps = [loops_map(results, "d0, d1") for results in ("d0, d1", "d1")]
                body = "%n = arith.addi %e0, %e1 : i32\nlinalg.yield %n : i32"
                grid, sums = [(self.pick(GRID), GRID)], [(self.pick(SHORT), SHORT)]
                self._generic(maps, grid, sums, body, ("reduction", "parallel"))

    def _op_vector(self):
        source, target = self.random.choices([LONG, SHORT], k=2)
        read = f"vector.transfer_read {self.pick(source)}[{self.pick('index')}], %x"
        lanes = self.emit(f"{read} : {source}, vector<4xi32>", "vector")
        start = self.random.choice(["%c0", self.pick("index")])
        write = f"vector.transfer_write {lanes}, {self.pick(target)}[{start}]"
        write += f" : vector<4xi32>, {target}"
        if self.random.random() < 0.3:
            mask = self.emit(f"vector.create_mask {self.pick('index')} : vector<4xi1>", "mask")
            write = f"vector.mask {mask} {{ {write} }} : vector<4xi1> -> {target}"
        self.emit(write, target)

    def _op_call(self):
        if self.program.callees:
            self.call(*self.random.choice(self.program.callees), self.pick("index"))

    def call(self, name, inputs, outputs, depth):
        given = ", ".join([*map(self.pick, [*inputs, "i32", "i1"]), depth])
        signature = f"({', '.join(inputs)}, i32, i1, index) -> ({', '.join(outputs)})"
        self.emit(f"func.call @{name}({given}) : {signature}", *outputs)

    def passing(self, types):
        return f"{', '.join(map(self.pick, types))} : {', '.join(types)}"

    def _nest_choice(self):
        types = [self.type() for _ in range(self.random.randint(1, 2))] + ["i32"]
        a, b, c = (
            x.text(f"scf.yield {x.passing(types)}") for x in (self.inner().grow(3) for _ in "abc")
        )
        listed, index = ", ".join(types), self.pick("index")
        choices = [
            f"scf.if {self.pick('i1')} -> ({listed}) {{\n{a}\n}} else {{\n{b}\n}}",
            f"scf.index_switch {index} -> {listed} case 0 {{{a}}} case 2 {{{b}}} default {{{c}}}",
            f"scf.execute_region -> ({listed}) {{\n{a}\n}}",
        ]
        self.emit(self.random.choices(choices, [3, 1, 1])[0], *types)

    def _trip(self, names, types):
        """A body that takes `names`, and what it passes on."""
        body = self.inner(*zip(names, types, strict=True))
        if self.program.moves_buffers or self.random.random() < 0.3:
            body.grow(3)
        passed = [
            body.pick(type)
            if type == "i32" or (self.program.moves_buffers and self.random.random() < 0.4)
            else body.update(name, type)
            for name, type in zip(names, types, strict=True)
        ]
        return body, f"{', '.join(passed)} : {', '.join(types)}"

    def _carried(self):
        types = [self.type() for _ in range(self.random.randint(1, 2))] + ["i32"]
        return [self.program.name() for _ in types], types

    def _nest_for(self):
        (names, types), counter = self._carried(), self.program.name()
        inits = ", ".join(f"{x} = {self.pick(t)}" for x, t in zip(names, types, strict=True))
        upper = self.random.choice(["%c3", self.pick("index")])
        body, passed = self.inner((counter, "index"))._trip(names, types)
        head = f"scf.for {counter} = %c0 to {upper} step %c1 iter_args({inits})"
        self.emit(
            f"{head} -> ({', '.join(types)}) {{\n{body.text(f'scf.yield {passed}')}\n}}", *types
        )

    def _nest_while(self):
        (names, types), trip, again = self._carried(), self.program.name(), self.program.name()
        inits = ", ".join(f"{x} = {self.pick(t)}" for x, t in zip(names, types, strict=True))
        before, tested = self._trip(names, types)
        more = before.emit(f"arith.cmpi slt, {trip}, {self.pick('index')} : index", "i1")
        names = [self.program.name() for _ in types]
        after, passed = self._trip(names, types)
        following = after.emit(f"arith.addi {again}, %c1 : index", "count")
        listed = f"({', '.join(types)}, index)"
        arguments = ", ".join(f"{x}: {t}" for x, t in zip(names, types, strict=True))
        test = f"scf.condition({more}) {tested.replace(' : ', f', {trip} : ')}, index"
        end = f"scf.yield {passed.replace(' : ', f', {following} : ')}, index"
        self.emit(
            f"scf.while ({inits}, {trip} = %c0) : {listed} -> {listed} {{\n{before.text(test)}\n}} "
            f"do {{ ^bb0({arguments}, {again}: index):\n{after.text(end)}\n}}",
            *types,
            "count",
        )

    def _nest_forall(self):
        row, shared = self.program.name(), self.program.name()
        body, place = self.inner((row, "index")), f"{shared}[{row}, 0] [1, 4] [1, 1]"
        body.emit(f"tensor.extract_slice {place} : {GRID} to {SHORT}", SHORT)
        insert = f"{body.grow(3).pick(SHORT)} into {place} : {SHORT} into {GRID}"
        end = f"scf.forall.in_parallel {{ tensor.parallel_insert_slice {insert} }}"
        head = f"scf.forall ({row}) in (2) shared_outs({shared} = {self.pick(GRID)}) -> ({GRID})"
        self.emit(f"{head} {{\n{body.text(end)}\n}}", GRID)

    def branch_round(self):
        """A loop of blocks, whose arguments stay in sight."""
        (names, types), trip = self._carried(), self.program.name()
        head, inside, after = (f"^b{self.program.name()[1:]}" for _ in range(3))
        arguments = ", ".join(f"{x}: {t}" for x, t in zip(names, types, strict=True))
        self.emit(f"cf.br {head}(%c0, {self.passing(types).replace(' : ', ' : index, ')})")
        self.emit(f"{head}({trip}: index, {arguments}):")
        for name, type in zip(names, types, strict=True):
            self.values[type].append(name)
        more = self.grow(2).emit(f"arith.cmpi slt, {trip}, %i : index", "i1")
        self.emit(f"cf.cond_br {more}, {inside}, {after}\n{inside}:")
        body, passed = self._trip(names, types)
        following = body.emit(f"arith.addi {trip}, %c1 : index", "count")
        self.emit(body.text(f"cf.br {head}({following}, {passed.replace(' : ', ' : index, ')})"))
        self.emit(f"{after}:")


class Program:
    """`@main` takes `ARGUMENTS` and `SCALARS`. With `moves_buffers`, a loop may pass on any tensor."""

    def __init__(self, random, moves_buffers, has_branches=False, size=10, attribute=""):
        self.random, self.moves_buffers, self.has_branches = random, moves_buffers, has_branches
        self._numbers, self.callees, functions = count(), [], []
        for number in range(random.randint(0, 2)):
            outputs = random.choices(list(SHAPES), k=random.randint(1, 2)) + ["i32"]
            callee = f"f{number}", random.sample(ARGUMENTS, len(ARGUMENTS)), outputs
            functions.append(self._function(*callee, size // 2, "", random.random() < 0.3))
            self.callees.append(callee)
        outputs = random.choices(list(SHAPES), k=random.randint(2, 7)) + ["i32"]
        functions.append(self._function("main", ARGUMENTS, outputs, size, attribute, False))
        self.text = "\n".join(functions)

    def name(self):
        return f"%v{next(self._numbers)}"

    def _function(self, name, inputs, outputs, size, attribute, is_recursive):
        arguments = [(self.name(), type) for type in inputs]
        scalars = {"i32": ["%x", "%x"], "i1": ["%c"], "index": ["%c0", "%c3", "%c1", "%i"]}
        scope = Scope(self, scalars, -1).inner(*arguments)
        scope.emit(f"tensor.empty() : {SHORT}", "empty")
        scope.grow(size)
        if is_recursive:
            deeper, done = scope.inner(), scope.inner()
            deeper.call(name, inputs, outputs, deeper.emit("arith.subi %i, %c1 : index", "count"))
            more = scope.emit("arith.cmpi sgt, %i, %c0 : index", "i1")
            a, b = (x.grow(2).text(f"scf.yield {x.passing(outputs)}") for x in (deeper, done))
            scope.emit(f"scf.if {more} -> ({', '.join(outputs)}) {{{a}}} else {{{b}}}", *outputs)
        if self.has_branches and self.random.random() < 0.3:
            scope.branch_round()
        listed = "".join(f"{x}: {type} {attribute}, " for x, type in arguments)
        body = scope.grow(size // 2).text(f"return {scope.passing(outputs)}")
        return f"func.func @{name}({listed}{SCALARS}) -> ({', '.join(outputs)}) {{\n{INDICES}{body}\n}}"

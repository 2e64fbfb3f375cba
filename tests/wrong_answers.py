"""For each tutorial, plausible wrong answers, and what its check must say of each.

An answer is a cell, or a pair of texts: the solution with the first replaced by the second.
"""

EMPTY = "irkit.parse('')"
WRONG_ANSWERS = {
    "01-tour": [
        (f"lowered = {EMPTY}", "@matmul is gone"),
        ("lowered = None", "should be a module, and is of type NoneType"),
        ("lowered = trace", "should be a module"),
        (("convert-to-llvm", "convert-arith-to-llvm"), "Still to lower: builtin.unrealized_conv"),
        (("(matmul,", "(str(matmul).replace('mulf', 'addf'),"), "no longer adds A @ B"),
        (("(matmul,", "(str(matmul).replace('0 to 8', '0 to 7'),"), "no longer adds A @ B"),
        ("lowered = irkit.parse('llvm.func @matmul() { llvm.return }')", "Running it fails"),
    ],
    "02-reading-ir": [
        ("%%mlir absolute\nmodule {}", "Keep the function @absolute"),
        (("^done(%answer: i32)", "^done"), "must run without errors"),
        (("^done(%x : i32)", "^done(%zero : i32)"), "gives 0 for 5"),
        (("subi %zero, %x", "constant 7"), "gives 7 for -1"),
        (("return %answer", "return %zero"), "gives 0 for -7"),
        (("i32", "i64"), "with the type (i32) -> i32"),
        (("cf.br ^done(%negated : i32)", "cf.br ^negate"), "steps"),
        (
            "%%mlir absolute\nfunc.func @absolute(%x: i32) -> i32 {\n%r = math.absi %x : i32\nreturn %r : i32\n}",
            "by passing a block argument",
        ),
    ],
    "03-your-dialect": [
        (("for bit in range(width)", "for bit in range(0)"), "needs 8 wires"),
        (("% width for", "for"), "reads bit 8"),
        (("(bit + width // 2) % width", "0"), "0x12 becomes 0x0"),
        (("(bit + width // 2) % width", "width - 1 - bit"), "0x12 becomes 0x48"),
        (("width // 2", "4"), "As an i16"),
        (("width = self.input.type.width", "width = 8"), "needs 16 wires"),
        (("return [", "wires = ["), "NoneType"),
    ],
    "04-matmul": [
        (f"unrolled = {EMPTY}", "It has 0 affine.for"),
        ("unrolled = 'affine-loop-unroll'", "should be a module, and is of type str"),
        (("factor=4", "factor=2"), "6 affine.for and 2 arith.mulf"),
        (("(tiled,", "(str(tiled).replace('addf', 'subf'),"), "no longer adds A @ B"),
    ],
    "05-jax": [
        (f"reordered = {EMPTY}", "Keep the function @main"),
        ("reordered = update", "Keep the function @main"),
        ("reordered = str(model)", "should be a module"),
        (("func.return", "stablehlo.add"), "does not dominate"),
        (("func.return", "stablehlo.reduce"), "The copy is still there"),
        ("reordered = irkit.parse(str(model).replace('reduce(%5', 'reduce(%6'))", "`total` is no"),
        ("reordered = irkit.parse(str(model).replace('return %6', 'return %5'))", "`updated` is"),
    ],
    "06-vectors": [
        ("%%mlir transpose\nmodule {}", "Keep the function @transpose"),
        (("0, 3, 1, 4, 2, 5", "3, 0, 4, 1, 5, 2"), "give [20, 10, 21, 11, 22, 12]"),
        (("0, 3, 1, 4, 2, 5", "0, 3, 1, 4, 2, 6"), "must run without errors"),
        (("i32", "f32"), "Keep the function @transpose"),
        (
            (
                "vector.shuffle %a, %b [0, 3, 1, 4, 2, 5] : vector<3xi32>, vector<3xi32>",
                "arith.constant dense<[10, 20, 11, 21, 12, 22]> : vector<6xi32>",
            ),
            "[7, -3, 0] and",
        ),
    ],
    "07-miscompile": [
        ("def locate(op, position): pass", "position 0 should give op.lhs, 0"),
        ("def locate(op, position): return op.lhs, 0", "position 1 should give op.lhs, 1"),
        ("locate = 2", "should be a function"),
        (("position - op.lhs.type.shape[0]", "position - 2"), "operands of 3 and 1 lanes"),
        (("position <", "position <="), "position 2 should give op.rhs, 0"),
    ],
    "08-spirv": [
        (("return found", "return []"), "finds 0 of"),
        (("return found", "pass"), "should return a list"),
        ("opcodes = [17]", "should be a function"),
        (("words[at] >> 16", "1"), "instruction 1 has the opcode"),
        ((" & 0xFFFF", ""), "instruction 0 has the opcode 17"),
        (("at < len", "at <= len"), "raises IndexError"),
        (
            "def opcodes(words): return [x.opcode for x in binary.disassembly.instructions[5:]]",
            "In another shader",
        ),
    ],
    "09-substrait": [
        ("%%mlir cities\nmodule {}", "plan"),
        (("emit [0, 2]", "emit [0, 0]"), "It gives [('Oslo', 'Oslo')"),
        (("emit [0, 2]", "emit [0, 1]"), "must run without errors"),
        (('as ["city", "name"]', 'as ["name", "city"]'), "Keep the labels"),
        (
            (
                "yield %picked",
                "%one = fetch 1 from %picked : rel<string, string>\nyield %one",
            ),
            "It gives [('Oslo', 'Ada')],",
        ),
    ],
    "10-long-log": [
        ("def removed_by(trace, text): pass", "For math.exp it gives None"),
        ("def removed_by(trace, text): return 'iree-codegen-math-transform'", "For arith.shli"),
        ("removed_by = 'cse'", "should be a function"),
        ((".step.name", ".step"), "and not 'iree-codegen-math-transform'"),
        ((" and changes[-1].after == 0", ""), "still there at the end"),
        (("changes and ", ""), "raises IndexError"),
    ],
    "11-real-miscompile": [
        ("%%mlir mended\nmodule {}", "Keep the function @main"),
        (("0xFF800000", "0.0"), "it gives 0.0, and not -2.0"),
        (("0xFF800000", "0xFF7FFFFF"), "and not -inf"),
        (("0xFF800000", "0x7FC00000"), "it gives nan"),
        (("fmaximum(%filled)", "fmaximum(%scores)"), "it gives -2.0, and not"),
        (("fmaximum", "fmax"), "and not nan"),
        (("-> f32 {", "-> f64 {"), "must run without errors"),
    ],
}

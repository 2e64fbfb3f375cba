"""A dump log of any length, as a compiler would print it."""

COPIES_FROM, COPIES_UNTIL = 0.4, 0.8
"""The part of the run in which the first function has three `memref.copy` ops at its end."""


def _function(name, ops, copies, indent=""):
    lines = [f"func.func @{name}(%m: memref<4xi32>, %0: i32) {{"]
    lines += [f"  %{i + 1} = arith.muli %{i}, %{i} : i32" for i in range(ops)]
    lines += ["  memref.copy %m, %m : memref<4xi32> to memref<4xi32>"] * copies
    return "".join(f"{indent}{line}\n" for line in [*lines, "  return", "}"])


def long_log(passes, functions=2, ops=3, prefix="f"):
    """Of every ten passes, two run on the module and eight on each function. Most do nothing."""
    parts = []

    def text(number, function, indent=""):
        has_copies = not function and COPIES_FROM * passes + 5 <= number < COPIES_UNTIL * passes + 1
        return _function(
            f"{prefix}{function}", ops + (number + 7) // 10 % 2, 3 * has_copies, indent
        )

    def dump(number, ir):
        parts.append(f"// -----// IR Dump After Pass{number} (pass-{number}) //----- //\n{ir}\n")

    def dump_module(number):
        body = "".join(text(number, function, "  ") for function in range(functions))
        dump(number, f"module {{\n{body}}}\n")

    for first in range(0, passes, 10):
        dump_module(first)
        dump_module(first + 1)
        for function in range(functions):
            for number in range(first + 2, min(first + 10, passes - 1)):
                dump(number, text(number, function))
    dump_module(passes - 1)
    return "".join(parts)

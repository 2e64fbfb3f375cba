"""What the views draw, worked out with no browser."""

from irkit import ir


def holds_plan(op: ir.Op) -> bool:
    """Whether it is a Substrait plan, or a module of just one."""
    ops = op.children() if op.name == "builtin.module" else [op]
    return len(ops) == 1 and ops[0].name == "substrait.plan"

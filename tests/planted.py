"""Passes with faults, for the tests of the tools that find them."""

import contextlib

from irkit import ir
from irkit.define import integer_of
from irkit.dialects import arith
from irkit.rewrite import passes, simplify


def shift_for_divide(op: arith.DivSI, rewriter):
    """x / 4 -> x >> 2"""
    if integer_of(op.rhs) != 4:
        return None
    return arith.ShRSI(op.lhs, rewriter.emit(arith.Constant(ir.IntegerAttr(op.lhs.type, 2))))


@contextlib.contextmanager
def pattern(function):
    """Add a pattern to `canonicalize` for a while."""
    simplify.add(function)
    try:
        yield
    finally:
        simplify.remove(function.__name__)


@contextlib.contextmanager
def defined_pass(function):
    """Define a pass for a while, under the function's name."""
    passes.define_pass(function.__name__)(function)
    try:
        yield
    finally:
        del passes.passes[function.__name__]


def haystack(functions=12):
    """A program of many loops, of which only one divides a negative number by four."""
    parts, calls = [], []
    for k in range(functions):
        parts.append(f"""
func.func @f{k}(%x: i32) -> i32 {{
  %zero = arith.constant 0 : i32
  %by = arith.constant {4 if k % 3 == 1 else 7} : i32
  %cell = memref.alloca() : memref<2xi32>
  %sum = affine.for %i = 0 to 3 iter_args(%acc = %x) -> i32 {{
    %same = arith.addi %acc, %zero : i32
    affine.store %same, %cell[%i mod 2] : memref<2xi32>
    %back = affine.load %cell[%i mod 2] : memref<2xi32>
    %big = arith.cmpi sgt, %back, %by : i32
    %next = scf.if %big -> i32 {{
      %less = arith.subi %back, %by : i32
      scf.yield %less : i32
    }} else {{
      %part = arith.divsi %back, %by : i32
      %more = arith.addi %part, %x : i32
      scf.yield %more : i32
    }}
    affine.yield %next : i32
  }}
  return %sum : i32
}}""")
        calls.append(f"""
  %x{k} = arith.constant {-9 if k == 7 else k} : i32
  %r{k} = call @f{k}(%x{k}) : (i32) -> i32
  vector.print %r{k} : i32""")
    return "".join(parts) + "\nfunc.func @main() {" + "".join(calls) + "\n  return\n}\n"

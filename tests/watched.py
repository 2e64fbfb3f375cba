"""A program with a call, a loop, a branch, a buffer and a tensor, whose numbers go wrong."""

import numpy as np

TEXT = """\
func.func @twice(%x: f32) -> f32 {
  %y = arith.addf %x, %x : f32
  return %y : f32
}
func.func @main(%n: index, %t: tensor<2x4x6xf32>, %m: memref<8xf32>) -> (f32, tensor<2x4x6xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %one = arith.constant 1.0 : f32
  %total = scf.for %i = %c0 to %n step %c1 iter_args(%acc = %one) -> f32 {
    %sum = func.call @twice(%acc) : (f32) -> f32
    %third = arith.cmpi eq, %i, %c3 : index
    scf.if %third {
      memref.store %sum, %m[%i] : memref<8xf32>
    }
    scf.yield %sum : f32
  }
  %never = arith.cmpi slt, %n, %c0 : index
  scf.if %never {
    %dead = arith.negf %one : f32
  }
  %empty = tensor.empty() : tensor<2x4x6xf32>
  %logs = linalg.map ins(%t : tensor<2x4x6xf32>) outs(%empty : tensor<2x4x6xf32>)
    (%in: f32, %out: f32) {
      %log = math.log %in : f32
      linalg.yield %log : f32
    }
  return %total, %logs : f32, tensor<2x4x6xf32>
}"""

PRODUCT = """\
func.func @main(%a: tensor<3x40x100xi32>, %b: tensor<3x40x100xi32>) -> tensor<3x40x100xi32> {
  %mixed = arith.xori %a, %b : tensor<3x40x100xi32>
  %product = arith.muli %mixed, %b : tensor<3x40x100xi32>
  %result = arith.xori %product, %a : tensor<3x40x100xi32>
  return %result : tensor<3x40x100xi32>
}"""


def arguments(trips):
    return trips, (40 - np.arange(48, dtype="f4")).reshape(2, 4, 6), np.zeros(8, "f4")


def factors():
    """`mixed * b` and `mixed + b` are both 4, but for a patch of the last slice."""
    a, b = np.zeros((3, 40, 100), "i4"), np.full((3, 40, 100), 2, "i4")
    a[2, 10:20, 30:60] = 4
    return a, b

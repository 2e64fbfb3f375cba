"""The printer's options give what the flags of `mlir-opt` give, in custom and generic form."""

import pytest

import irkit
from support import irkit_opt, run_tool

TEXT = """\
#shift = affine_map<(d0) -> (d0 + 1)>
#file = loc("kernel.py":3:4 to :9)
memref.global @table : memref<3xi8> = dense<[1, 2, 3]>
func.func @f(%m: memref<2xf32, #shift> {user.a} loc("m"(#file)), %n: index) {
  %splat = arith.constant dense<7> : tensor<1000xi8> loc(#late)
  %bits = arith.constant dense<[true, false, true]> : tensor<3xi1> loc(callsite(#file at "main"))
  %blob = arith.constant dense_resource<blob> : tensor<4xi8> loc(unknown)
  %few = arith.constant sparse<[0], [1]> : tensor<30xi8>
  %many = arith.constant sparse<[[0, 1], [1, 0]], [1, 2]> : tensor<2x2xi8>
  "user.op"() ({
  ^bb0(%a: i1):
    "user.end"() {id = distinct[5]<#shift>} : () -> ()
  }) : () -> () loc(fused<affine_map<(d0) -> (d0 * 2)>>[#file, "other"])
  %mask = vector.constant_mask [1] : vector<2xi1>
  %all = vector.mask %mask { vector.reduction <and>, %mask : vector<2xi1> into i1 } : vector<2xi1> -> i1
  return
}
#late = loc("late")
{-# dialect_resources: {builtin: {blob: "0x0400000001020304"}} #-}
"""

OPTIONS = {
    "": {},
    "--mlir-print-debuginfo": {"debug_info": True},
    "--mlir-print-local-scope": {"local_scope": True},
    "--mlir-print-debuginfo --mlir-print-local-scope": {"debug_info": True, "local_scope": True},
    "--mlir-elide-elementsattrs-if-larger=2": {"elide_elements_above": 2},
    "--mlir-elide-resource-strings-if-larger=10": {"elide_resources_above": 10},
    "--mlir-print-elementsattrs-with-hex-if-larger=2": {"hex_elements_above": 2},
    "--mlir-print-skip-regions": {"skip_regions": True},
}


@pytest.mark.parametrize("generic", [False, True], ids=["custom", "generic"])
@pytest.mark.parametrize("flags", OPTIONS)
def test_keywords_match_mlir(flags, generic):
    arguments = flags.split() + ["--mlir-print-op-generic"] * generic
    expected = run_tool("mlir-opt-22", TEXT, "--allow-unregistered-dialect", *arguments).stdout
    module = irkit.parse(TEXT, name="<stdin>")
    assert module.to_text(generic=generic, **OPTIONS[flags]) == expected.rstrip("\n")


@pytest.mark.parametrize("flags", [flags for flags in OPTIONS if "debuginfo" not in flags])
def test_flags_match_mlir_to_the_last_newline(flags):
    arguments = ["--allow-unregistered-dialect", *flags.split()]
    assert irkit_opt(TEXT, *arguments).stdout == run_tool("mlir-opt-22", TEXT, *arguments).stdout


def test_a_huge_splat_is_never_expanded():
    constant = "dense<1.500000e+00> : tensor<1000000000x1000000000xf32>"
    module = irkit.parse(f"%0 = arith.constant {constant}")
    assert constant in module.to_text(elide_elements_above=1, hex_elements_above=1)


def test_a_huge_integer_is_printed_in_hex():
    constant = f"0x{'7' * 5000} : i20000"
    assert constant in str(irkit.parse(f"%0 = arith.constant {constant}"))

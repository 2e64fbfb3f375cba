"""What IR files cannot show of the llvm dialect: constructors, effects and type identity."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import irkit
from irkit import ir
from irkit.define import effects_of
from irkit.dialects import llvm

METADATA = """
#file = #llvm.di_file<"a.c" in "/src">
#unit = #llvm.di_compile_unit<id = distinct[7]<>, sourceLanguage = DW_LANG_C, file = #file,
  isOptimized = false, emissionKind = Full>
#int = #llvm.di_basic_type<tag = DW_TAG_base_type, name = "int", sizeInBits = 32>
#array = #llvm.di_composite_type<tag = DW_TAG_array_type, baseType = #int,
  flags = "Public|Vector",
  elements = #llvm.di_subrange<count = 4 : i64>, #llvm.di_subrange<lowerBound = -1 : i64>>
#sub = #llvm.di_subprogram<id = distinct[3]<>, compileUnit = #unit, scope = #file, name = "f",
  file = #file, subprogramFlags = Definition,
  type = #llvm.di_subroutine_type<types = #llvm.di_null_type, #int>>
#var = #llvm.di_local_variable<scope = #sub, name = "a", type = #array>
#root = #llvm.tbaa_root<id = "root">
#desc = #llvm.tbaa_type_desc<id = "int", members = {<#root, 0>}>
#scope = #llvm.alias_scope<id = distinct[1]<>,
  domain = #llvm.alias_scope_domain<id = distinct[2]<>>>
llvm.func @f(%a: i32, %p: !llvm.ptr) {
  llvm.intr.dbg.value #var = %a : i32
  llvm.intr.dbg.declare #var
    #llvm.di_expression<[DW_OP_deref, DW_OP_LLVM_fragment(0, 8)]> = %p : !llvm.ptr
  llvm.intr.experimental.noalias.scope.decl #scope
  llvm.store %a, %p {alias_scopes = [#scope],
    tbaa = [#llvm.tbaa_tag<base_type = #desc, access_type = #desc, offset = 0>]} : i32, !llvm.ptr
  llvm.br ^next {loop_annotation =
    #llvm.loop_annotation<unroll = #llvm.loop_unroll<count = 4 : i32>, mustProgress = true>}
^next:
  llvm.return
}
"""


def type_of(text):
    return irkit.parse(f'"test.value"() : () -> {text}').children()[0].results[0].type


def containers(inner):
    members = st.lists(inner, max_size=3).map(tuple)
    return st.builds(llvm.ArrayType, st.integers(0, 9), inner) | st.builds(
        llvm.StructType, members, st.booleans()
    )


LEAVES = [ir.i8, ir.f64, llvm.ptr, llvm.PointerType(3), ir.VectorType((2,), llvm.ptr)]
SIZED = st.recursive(st.sampled_from(LEAVES), containers, max_leaves=8)
FUNCTIONS = st.builds(
    llvm.FunctionType,
    SIZED | st.just(llvm.void),
    st.lists(SIZED, max_size=2).map(tuple),
    st.booleans(),
)


@settings(max_examples=60, derandomize=True, deadline=None)
@given(SIZED | FUNCTIONS)
def test_types_read_back(type):
    assert type_of(str(type)) is type


def test_a_struct_name_is_local_to_its_file():
    assert type_of('!llvm.struct<"s", (i8)>').body == (ir.i8,)
    assert type_of('!llvm.struct<"s", (f64)>').body == (ir.f64,)


def test_going_round_a_cycle_returns_to_the_same_struct():
    outer = type_of('!llvm.struct<"a", (struct<"b", (struct<"a">, struct<"b">)>)>')
    assert llvm.slot_type(outer, [0, 0]) is outer
    assert llvm.slot_type(outer, [0, 1]) is outer.members[0]


def test_deep_nesting_is_an_error():
    with pytest.raises(irkit.Error, match="levels deep"):
        type_of("!llvm." + "array<1 x " * 5000 + "i8" + ">" * 5000)


@pytest.mark.parametrize("generic", [False, True])
def test_metadata_survives_a_round_trip(generic):
    module = irkit.parse(METADATA)
    assert str(irkit.parse(module.to_text(generic=generic))) == str(module)
    assert '#di_file = #llvm.di_file<"a.c" in "/src">' in str(module)
    assert "[DW_OP_deref, DW_OP_LLVM_fragment(0, 8)]" in str(module)


def test_shared_debug_info_is_printed_once():
    lines = ['#t0 = #llvm.di_basic_type<tag = DW_TAG_base_type, name = "int">']
    lines += [f"#t{i + 1} = #llvm.di_subroutine_type<types = #t{i}, #t{i}>" for i in range(40)]
    module = irkit.parse("\n".join([*lines, '"test.use"() {type = #t40} : () -> ()']))
    assert len(str(module)) < 10_000


def test_building_a_function():
    pair = llvm.StructType((ir.i32, ir.f32))
    block = ir.Block([llvm.ptr, ir.i64])
    function = llvm.Func("root", llvm.FunctionType(ir.f32, (llvm.ptr, ir.i64)), ir.Region(block))
    base, index = block.arguments
    address = block.insert(llvm.GetElementPtr.of(base, pair, [index], no_wrap=["inbounds"]))
    loaded = block.insert(llvm.Load(address.result, result_types=[pair]))
    member = block.insert(llvm.ExtractValue(loaded.result, [1]))
    block.insert(llvm.intrinsics.FLOAT_UNARY["sqrt"](member.result))
    step = block.insert(llvm.Constant.of(1, ir.i64))
    following = block.insert(llvm.Add(index, step.result, overflow=["nsw"]))
    call = block.insert(llvm.Call.to(function, [base, following.result]))
    block.insert(llvm.Return(call.result))
    text = str(irkit.parse(str(function)))
    assert "llvm.getelementptr inbounds %arg0[%arg1]" in text
    assert "llvm.call @root(%arg0, %5) : (!llvm.ptr, i64) -> f32" in text


def test_effects_depend_on_volatility_and_ordering():
    address, value = ir.Block([llvm.ptr, ir.i32]).arguments
    assert effects_of(llvm.Load(address, result_types=[ir.i32])) == ir.READ
    assert effects_of(llvm.Load(address, is_volatile=True, result_types=[ir.i32])) & ir.WRITE
    assert effects_of(llvm.Store(value, address)) == ir.WRITE
    assert effects_of(llvm.Store(value, address, ordering="release")) == ir.READ | ir.WRITE
    assert effects_of(llvm.InlineAsm("nop", "")) == ir.NO_EFFECT
    assert effects_of(llvm.InlineAsm("nop", "", has_side_effects=True)) & ir.WRITE


def test_an_error_in_a_struct_does_not_blame_its_later_uses():
    lines = [f'llvm.mlir.undef : !llvm.struct<"s", ({body})>' for body in ("i32,", "i32")]
    assert [error.line for error in irkit.diagnose("\n".join(lines))] == [1]

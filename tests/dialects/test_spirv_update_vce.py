"""`spirv-update-vce` asks for what is needed and no more, of a target that offers much."""

import pytest

import irkit
from irkit.formats.spirv import deserialize, serialize
from khronos import compiled, validate
from support import TESTS

OFFERED = """Shader, Float16, Int16, Int8, Int64, StorageUniform16, Image1D, ImageBuffer, ImageQuery,
    Geometry, StoragePushConstant8, UniformAndStorageBuffer8BitAccess, VariablePointers,
    SampledImageArrayDynamicIndexing, GroupNonUniformBallot, DerivativeControl"""


def updated(body, capabilities=OFFERED, version="v1.6"):
    target = (
        f"#spirv.target_env<#spirv.vce<{version}, [{capabilities}], []>, #spirv.resource_limits<>>"
    )
    text = f"spirv.module Logical GLSL450 attributes {{spirv.target_env = {target}}} {{\n{body}\n}}"
    return irkit.apply(text, "spirv-update-vce").walk()[1]


def shader(name, environment):
    module = deserialize(compiled(TESTS / "shaders/features" / name, environment)).module
    return str(module).partition("\n")[2].rpartition("}")[0]


@pytest.mark.parametrize(
    ("name", "environment", "version", "capabilities"),
    [
        ("modf.comp", "vulkan1.1", "v1.0", "Float64"),
        ("modf.comp", "vulkan1.2", "v1.4", "Float64"),
        ("discard.frag", "vulkan1.3", "v1.6", ""),
        ("image_atomic.comp", "vulkan1.1", "v1.0", "Image1D Sampled1D ImageBuffer SampledBuffer ImageQuery"),
    ],
)  # fmt: skip
def test_a_shader_requires_the_least(name, environment, version, capabilities):
    module = updated(shader(name, environment), OFFERED + ", Float64")
    validate(serialize(module).data, environment)
    assert module.vce.version == version
    assert set(module.vce.capabilities) == {"Shader", "Matrix", *capabilities.split()}


HALVES = """
spirv.GlobalVariable @data bind(0, 0) : !spirv.ptr<!spirv.struct<(f16 [0])>, StorageBuffer>
spirv.func @main() "None" {
  %data = spirv.mlir.addressof @data : !spirv.ptr<!spirv.struct<(f16 [0])>, StorageBuffer>
  %zero = spirv.Constant 0 : i32
  %p = spirv.AccessChain %data[%zero] : !spirv.ptr<!spirv.struct<(f16 [0])>, StorageBuffer>, i32 -> !spirv.ptr<f16, StorageBuffer>
  %h = spirv.Load "StorageBuffer" %p : f16
  %x = spirv.FConvert %h : f16 to f32
  MORE
  spirv.Return
}
spirv.EntryPoint "GLCompute" @main
spirv.ExecutionMode @main "LocalSize", 1, 1, 1"""


@pytest.mark.parametrize("offered", [OFFERED, "Shader, StorageBuffer16BitAccess"])
def test_a_half_that_is_only_stored_needs_no_arithmetic(offered):
    module = updated(HALVES.replace("MORE", ""), offered)
    validate(serialize(module).data)
    assert set(module.vce.capabilities) == {"Shader", "Matrix", "StorageBuffer16BitAccess"}


@pytest.mark.parametrize(
    ("more", "need"),
    [
        ("%y = spirv.FAdd %h, %h : f16", r"capability in \[Float16\]"),
        ('%y = spirv.Op "OpDPdxFine"(%x) : (f32) -> f32', r"capability in \[DerivativeControl\]"),
        ("%y = spirv.FNegate %x {non_uniform} : f32", r"capability in \[ShaderNonUniform\]"),
        ('spirv.Op "NonSemantic.DebugPrintf DebugPrintf"("hi")', r"\[SPV_KHR_non_semantic_info\]"),
    ],
)
def test_what_the_target_lacks_is_an_error_at_the_op(more, need):
    with pytest.raises(irkit.Error, match=f":10:.*{need}"):
        updated(HALVES.replace("MORE", more), "Shader, StorageBuffer16BitAccess", "v1.5")


def test_raising_the_version_completes_the_interface():
    select = """%c = spirv.Constant true
        %v = spirv.Undef : vector<2xf32>
        %y = spirv.Select %c, %v, %v : i1, vector<2xf32>"""
    module = updated(HALVES.replace("MORE", select))
    assert module.vce.version == "v1.4"
    validate(serialize(module).data, "vulkan1.2")


def test_a_capability_that_no_rule_decides_is_kept():
    module = updated("", "Shader, Int64, ImageReadWrite")
    assert "ImageReadWrite" in module.vce.capabilities
    assert "Int64" not in module.vce.capabilities

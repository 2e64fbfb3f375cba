"""The ops that talk to other devices or to the host. They load and verify, and do not run."""

from __future__ import annotations

from collections.abc import Sequence

from irkit import ir
from irkit.define import (
    NoEffects,
    Value,
    attribute,
    kinds,
    operand,
    region,
    returns,
    variadic,
    variadic_returns,
)
from irkit.dialects.stablehlo.attributes import ChannelHandle
from irkit.dialects.stablehlo.families import (
    Checked,
    check_axes,
    check_types,
    element,
    require,
    shape,
    tensor,
)
from irkit.dialects.stablehlo.fields import Pairs, ScalarInteger, Tensor, Token, record
from irkit.dialects.stablehlo.reductions import check_combiner


class Communicating(ir.Op):
    """Needs more than one device."""


class Collective(Communicating, Checked):
    """Each result is like its operand, but for the sizes along `resized_axes`."""

    inputs: Sequence[Value] = variadic(Tensor, key="operands")
    channel_handle: ChannelHandle | None = attribute(
        record(ChannelHandle), default=None, kw_only=True
    )
    outputs: Sequence[Value] = variadic_returns(Tensor)

    def resized_axes(self) -> Sequence[int]:
        return ()

    def check(self) -> None:
        require(len(self.inputs) == len(self.outputs), "expects a result for each operand")
        for input, output in zip(self.inputs, self.outputs, strict=True):
            sizes = list(shape(input))
            for axis in self.resized_axes():
                check_axes("its dimension", [axis], len(sizes))
                sizes[axis] = ir.DYNAMIC
            type = element(output if self._regions else input)
            check_types("a result", [output], [tensor(sizes, type)])


class Grouped(Collective):
    replica_groups: ir.Attribute = attribute()


class Combining(Grouped):
    computation: ir.Region = region("one")
    use_global_device_ids: bool = attribute(kinds.Unit, default=False, kw_only=True)

    def verify_regions(self) -> None:
        check_combiner(self.computation, self.inputs[:1], self.outputs[:1])


class AllGather(Grouped, name="stablehlo.all_gather"):
    """Joins the operands of a group's devices.

    %r = "stablehlo.all_gather"(%u) {all_gather_dim = 0,
        replica_groups = dense<[[0, 1]]> : tensor<1x2xi64>} : (tensor<4xf32>) -> tensor<8xf32>
    """

    all_gather_dim: int = attribute(kinds.Int64)
    use_global_device_ids: bool = attribute(kinds.Unit, default=False, kw_only=True)

    def resized_axes(self) -> Sequence[int]:
        return (self.all_gather_dim,)


class AllReduce(Combining, name="stablehlo.all_reduce"):
    """Combines the operands of a group's devices.

    %r = "stablehlo.all_reduce"(%u) ({
    ^bb0(%one: tensor<f32>, %other: tensor<f32>):
      %sum = stablehlo.add %one, %other : tensor<f32>
      stablehlo.return %sum : tensor<f32>
    }) {replica_groups = dense<[[0, 1]]> : tensor<1x2xi64>} : (tensor<4xf32>) -> tensor<4xf32>
    """


class ReduceScatter(Combining, name="stablehlo.reduce_scatter"):
    """An `all_reduce` of which each device keeps one part.

    %r = "stablehlo.reduce_scatter"(%u) ({
    ^bb0(%one: tensor<f32>, %other: tensor<f32>):
      %sum = stablehlo.add %one, %other : tensor<f32>
      stablehlo.return %sum : tensor<f32>
    }) {scatter_dimension = 0, replica_groups = dense<[[0, 1]]> : tensor<1x2xi64>}
        : (tensor<4xf32>) -> tensor<2xf32>
    """

    scatter_dimension: int = attribute(kinds.Int64, kw_only=True)

    def resized_axes(self) -> Sequence[int]:
        return (self.scatter_dimension,)


class AllToAll(Grouped, name="stablehlo.all_to_all"):
    """Each device sends a part to every other, and joins the parts that it gets.

    %r = "stablehlo.all_to_all"(%u) {split_dimension = 0, concat_dimension = 0, split_count = 2,
        replica_groups = dense<[[0, 1]]> : tensor<1x2xi64>} : (tensor<4xf32>) -> tensor<4xf32>
    """

    split_dimension: int = attribute(kinds.Int64)
    concat_dimension: int = attribute(kinds.Int64)
    split_count: int = attribute(kinds.Int64)

    def resized_axes(self) -> Sequence[int]:
        return self.split_dimension, self.concat_dimension


class CollectiveBroadcast(Grouped, name="stablehlo.collective_broadcast"):
    """The operand of a group's first device.

    %r = "stablehlo.collective_broadcast"(%u) {
        replica_groups = dense<[[0, 1]]> : tensor<1x2xi64>} : (tensor<4xf32>) -> tensor<4xf32>
    """


class CrossReplicaSum(Grouped, name="stablehlo.cross-replica-sum"):
    """The sum over a group's devices.

    %r = "stablehlo.cross-replica-sum"(%u) {
        replica_groups = dense<[[0, 1]]> : tensor<1x2xi64>} : (tensor<4xf32>) -> tensor<4xf32>
    """


class CollectivePermute(Collective, name="stablehlo.collective_permute"):
    """Sends the operand from each source device to its target.

    %r = "stablehlo.collective_permute"(%u) {
        source_target_pairs = dense<[[0, 1]]> : tensor<1x2xi64>} : (tensor<4xf32>) -> tensor<4xf32>
    """

    source_target_pairs: Sequence[tuple[int, int]] = attribute(Pairs)


class Receiving(Communicating):
    token: Value = operand(Token)
    outputs: Sequence[Value] = variadic_returns()

    def verify(self) -> None:
        is_ordered = self.outputs and Token.accepts(self.outputs[-1].type)
        require(is_ordered, "expects its last result to be a token")


class Sending(Communicating):
    inputs: Sequence[Value] = variadic()
    token: Value = operand(Token)
    result: Value = returns(Token)


class Channelled(ir.Op):
    channel_handle: ChannelHandle = attribute(record(ChannelHandle), kw_only=True)
    is_host_transfer: bool = attribute(kinds.Bool, default=False, stored=False, kw_only=True)
    source_target_pairs: ir.Attribute | None = attribute(kinds.Elements, default=None, kw_only=True)


class Infeed(Receiving, name="stablehlo.infeed"):
    """Reads from the host.

    %r:2 = "stablehlo.infeed"(%after) : (!stablehlo.token) -> (tensor<4xf32>, !stablehlo.token)
    """

    infeed_config: str = attribute(kinds.String, default="", stored=False, kw_only=True)
    layout: Sequence[ir.Attribute] | None = attribute(kinds.Array, default=None, kw_only=True)


class Outfeed(Sending, name="stablehlo.outfeed"):
    """Writes to the host.

    %r = "stablehlo.outfeed"(%u, %after) : (tensor<4xf32>, !stablehlo.token) -> !stablehlo.token
    """

    outfeed_config: str = attribute(kinds.String, default="", stored=False, kw_only=True)


class Recv(Receiving, Channelled, name="stablehlo.recv"):
    """Reads from a channel.

    %r:2 = "stablehlo.recv"(%after) {
        channel_handle = #stablehlo.channel_handle<handle = 1, type = 1>}
        : (!stablehlo.token) -> (tensor<4xf32>, !stablehlo.token)
    """


class Send(Sending, Channelled, name="stablehlo.send"):
    """Writes to a channel.

    %r = "stablehlo.send"(%u, %after) {
        channel_handle = #stablehlo.channel_handle<handle = 1, type = 1>}
        : (tensor<4xf32>, !stablehlo.token) -> !stablehlo.token
    """


class DeviceId(NoEffects):
    result: Value = returns(ScalarInteger)
    syntax = "attr-dict `:` type($result)"


class ReplicaId(DeviceId, name="stablehlo.replica_id"):
    """Which replica this is. It is 0 on one device.

    %r = stablehlo.replica_id : tensor<ui32>
    """


class PartitionId(DeviceId, name="stablehlo.partition_id"):
    """Which partition this is. It is 0 on one device.

    %r = stablehlo.partition_id : tensor<ui32>
    """

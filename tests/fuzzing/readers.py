"""For each reader: its samples, how to change one, and its check."""

import json
from collections.abc import Callable
from typing import NamedTuple

from google.protobuf import json_format, text_format

from fuzzing import checks, mutations, samples
from irkit.formats.substrait import encodings
from irkit.formats.substrait.descriptors import message_class


class Reader(NamedTuple):
    samples: Callable
    mutate: Callable
    """From a random generator and two samples to a suffix and the bytes of a file."""
    check: Callable
    suffixes: tuple
    """Of the files that can be further samples."""
    sample_of: Callable = lambda path: path.read_bytes()


def _repeated(mutate, suffix):
    def several(random, data, other):
        for _ in range(random.choice([1, 1, 1, 2, 2, 4])):
            data = mutate(random, data, other)
        return suffix, data

    return several


def _mutate_plan(random, data, other):
    plan, donor = map(message_class("Plan").FromString, (data, other))
    for _ in range(random.choice([1, 1, 2, 3, 6])):
        mutations.mutate_message(random, plan, donor)
    roll = random.random()
    if roll < 0.5:
        return ".pb", plan.SerializeToString()
    if roll < 0.62:
        return ".pb", mutations.mutate_bytes(random, plan.SerializeToString(), other)
    if roll < 0.68:
        text = text_format.MessageToString(plan).encode()
        return ".textpb", mutations.mutate_text(random, text, text)
    fields = json_format.MessageToDict(plan)
    if roll < 0.94:
        mutations.mutate_json(random, fields)
        return ".json", json.dumps(fields).encode()
    text = json.dumps(fields).encode()
    return ".json", mutations.mutate_text(random, text, text)


def _plan_of(path):
    encoding = "binary" if path.suffix == ".pb" else "json"
    return encodings.decode(path.read_bytes(), encoding, "Plan", path.name).SerializeToString()


def _reader(samples, mutate, check, suffix):
    return Reader(samples, _repeated(mutate, suffix), check, (suffix,))


READERS = {
    "text": _reader(samples.texts, mutations.mutate_text, checks.module, ".mlir"),
    "tensors": _reader(samples.tensor_texts, mutations.mutate_text, checks.tensor_text, ".mlir"),
    "log": _reader(samples.logs, mutations.mutate_log, checks.log, ".log"),
    "reproducer": Reader(
        samples.reproducers, _repeated(mutations.mutate_reproducer, ".mlir"), checks.reproducer, ()
    ),
    "spirv": _reader(samples.binaries, mutations.mutate_spirv, checks.module, ".spv"),
    "substrait": Reader(samples.plans, _mutate_plan, checks.module, (".pb", ".json"), _plan_of),
    "sql": _reader(samples.queries, mutations.mutate_text, checks.query, ".sql"),
    "extension": _reader(samples.extensions, mutations.mutate_text, checks.extension, ".yaml"),
}

"""Plans made from the spec's descriptors, so that every field is set and none can be forgotten."""

import random

import pytest

import irkit
from irkit.dialects import substrait as ops
from irkit.formats.substrait import export_plan, import_plan
from irkit.formats.substrait.descriptors import message_class
from irkit.formats.substrait.tree import fill, to_tree

Plan = message_class("Plan")
KINDS = [f for f in message_class("Rel").DESCRIPTOR.fields if f.message_type]
IRKITS_OWN = "json", "unknown_json"


def reachable(descriptor, found):
    for field in descriptor.fields:
        if field not in found and field.name not in IRKITS_OWN:
            found.add(field)
            if field.message_type:
                reachable(field.message_type, found)
    return found


class Generator:
    """Favours fields that it has not set yet. What it makes is well formed, but nonsense."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.unset = reachable(Plan.DESCRIPTOR, set())

    def is_wanted(self, field, hops):
        """Whether it is, or soon leads to, a field that was never set."""
        below = field.message_type.fields if field.message_type and hops else ()
        return field in self.unset or any(self.is_wanted(f, hops - 1) for f in below)

    def scalar(self, field):
        pick = self.random.choice
        if field.enum_type:
            return pick([*field.enum_type.values_by_number, 77])
        if field.type == field.TYPE_STRING:
            return pick(["a", "b", "", 'é "\n%x'])
        if field.type == field.TYPE_BYTES:
            return pick([b"\xff\0", b"\7" + bytes(15), b"\xff" * 16])
        if field.type in (field.TYPE_FLOAT, field.TYPE_DOUBLE):
            return pick([0.1, -0.0, float("inf")])
        if field.type == field.TYPE_BOOL:
            return pick([True, False])
        is_signed = field.type in (field.TYPE_INT32, field.TYPE_INT64)
        return pick([0, 0, 1, 1, 2, 3, 300, -1 if is_signed else 2**32 - 1])

    def fill(self, message, depth):
        message.SetInParent()
        descriptor, chance = message.DESCRIPTOR, self.random.random
        fields = [
            f for f in descriptor.fields if not f.containing_oneof and f.name not in IRKITS_OWN
        ]
        for oneof in descriptor.oneofs:
            fields.append(
                self.random.choice(
                    [f for f in oneof.fields if self.unset and self.is_wanted(f, 2)] or oneof.fields
                )
            )
        for field in fields:
            is_needed = (descriptor.name, field.name) == ("ProjectRel", "expressions") or (
                descriptor.name == "SimpleExtensionDeclaration"
            )
            odds = 0.9 if not field.message_type or len(fields) == 1 else 0.6
            is_too_deep = (
                field.message_type
                and depth <= 0
                and (depth <= -3 or not (self.unset and self.is_wanted(field, 2)))
            )
            if field.name in IRKITS_OWN or (not is_needed and (is_too_deep or chance() > odds)):
                continue
            self.unset.discard(field)
            held, below = getattr(message, field.name), depth - (1 if len(fields) > 1 else 0.3)
            count = self.random.choice([1, 1, 2])
            if field.message_type:
                for child in [held.add() for _ in range(count)] if field.is_repeated else [held]:
                    self.fill(child, below)
            elif field.is_repeated:
                held.extend(self.scalar(field) for _ in range(count))
            else:
                setattr(message, field.name, self.scalar(field))


def meaning(tree):
    """Without the few spellings that export settles: an absent `direct`, `common` or root."""
    if isinstance(tree, list):
        return list(map(meaning, tree))
    if not isinstance(tree, dict):
        return tree
    tree = {key: meaning(value) for key, value in tree.items()}
    return {
        k: v for k, v in tree.items() if v != {} or k not in ("common", "direct", "root_reference")
    }


def assert_survives(plan, encoding="binary"):
    module = import_plan(plan.SerializeToString(), "binary", "plan.pb")
    module.verify()
    text = str(module)
    again = irkit.parse(text)
    assert str(again) == text
    if encoding != "binary":
        again = import_plan(export_plan(again, encoding), encoding, "plan")
    assert meaning(to_tree(Plan.FromString(export_plan(again, "binary")))) == meaning(to_tree(plan))
    return module


def test_every_field_survives():
    generator, seen = Generator(seed=1), set()
    for number in range(300):
        plan = Plan()
        generator.fill(plan, depth=2)
        generator.fill(plan.relations.add().root.input, depth=4)
        generator.fill(plan.relations.add().rel.project.expressions.add(), depth=4)
        module = assert_survives(plan, ("binary", "json", "text", "binary")[number % 4])
        seen.update(op.name for op in module.walk())
    assert not {field.full_name for field in generator.unset}
    assert {"substrait.window", "substrait.join_key", "substrait.set_comparison"} <= seen


@pytest.mark.parametrize("kind", KINDS, ids=lambda field: field.name)
def test_every_relation_has_an_op_and_keeps_its_common(kind):
    common = {"emit": {"output_mapping": [0, 0]}, "hint": {"alias": "x"}, "rel_anchor": 4}
    has_common = "common" in kind.message_type.fields_by_name
    plan = Plan()
    fill(plan, {"relations": [{"rel": {kind.name: {"common": common} if has_common else {}}}]})
    [tree] = assert_survives(plan).children()[0].relations
    op = tree.root.op
    if has_common:
        assert isinstance(op, ops.Emit) and op.mapping == (0, 0)
        op = op.input.op
        assert "output_mapping" not in str(op) and 'alias = "x"' in str(op)
    assert not isinstance(op, ops.OpaqueRelation | ops.Emit)

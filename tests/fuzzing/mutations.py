"""Small random changes. Most keep an input's structure, so that it gets past the first check."""

import re
import struct

_TOKEN = re.compile(
    r'\s+|"[^"\n]*"|[%^#!@]?[A-Za-z_][\w$.]*|%\d+|\d+x\w*|\d+(?:\.\d+)?|->|.', re.DOTALL
)
_NUMBERS = [0, 1, 2, 3, 7, 64, 65, 255, 1 << 16, 1 << 24, (1 << 31) - 1, (1 << 32) - 1]
_WIDE_NUMBERS = [*_NUMBERS, -1, -2, -(1 << 31), (1 << 63) - 1, -(1 << 63), 1 << 64]
_STRAYS = [*'<>(){}[],:=?*-"\\\n\r\0\xa0\u201c\ufeff\udcff\u0663', "", "->", '""', "1.0e999", "0x"]
_ODD_TYPES = "i0 si1 i16777215 index none f80 tuple<> vector<f32> vector<[2]xi1> memref<*xf32> tensor<0xi8> complex<f32> !t.t".split()  # noqa: SIM905


def _stretch(random, items, longest):
    start = random.randrange(len(items) + 1)
    return slice(start, start + random.randint(1, longest))


def shuffle(random, items, others, longest=4):
    """Drop, repeat or move a stretch of a list, borrow one from another, or cut the list short."""
    stretch, place = _stretch(random, items, longest), random.randrange(len(items) + 1)
    match random.choice(["drop", "repeat", "move", "insert", "replace"] * 4 + ["cut"]):
        case "drop":
            del items[stretch]
        case "repeat":
            items[stretch] *= random.choice([2, 2, 2, 3, 40])
        case "move":
            moved, items[stretch] = items[stretch], []
            items[place:place] = moved
        case "insert":
            items[place:place] = others[_stretch(random, others, longest)]
        case "replace":
            items[stretch] = others[_stretch(random, others, longest)]
        case "cut":
            del items[place:]


def mutate_bytes(random, data, other):
    items = list(data)
    if items and random.random() < 0.6:
        at = random.randrange(len(items))
        items[at] = random.choice([0, 0x7F, 0xFF, items[at] ^ 1 << random.randrange(8)])
    else:
        shuffle(random, items, list(other))
    return bytes(items)


def _kind(token):
    if re.fullmatch(r"[su]?i\d+|b?f\d+|index", token):
        return "type"
    if re.match(r"\d+x", token):
        return "shape"
    if token[0].isalpha():
        return token.partition(".")[0] if "." in token else "word"
    return "number" if token[0].isdigit() else token[0]


def _replace_token(random, tokens, others):
    """With one of its own kind: a value for a value, or an op for another of its dialect."""
    places = [at for at, token in enumerate(tokens) if len(token) > 1 or token.isalnum()]
    if not (places := [at for at in places if not tokens[at].isspace()]):
        return
    kind = _kind(old := tokens[random.choice(places)])
    if kind == "shape":
        sizes = re.split(r"(\d+)(?=x)", old)
        at = random.randrange(len(sizes) // 2) * 2 + 1
        sizes[at] = random.choice(["?", "?", "0", "1", "2", "2x3", str(random.choice(_NUMBERS))])
        new = "".join(sizes).replace("xf32", random.choice(["xf32", "xf32", "xi1", "xindex"]))
    elif kind == "number":
        new = str(random.choice(_WIDE_NUMBERS))
    elif kind == "type" and random.random() < 0.5:
        new = random.choice(_ODD_TYPES)
    else:
        pool = tokens if kind in "%^" else random.choice([tokens, others])
        new = random.choice(
            [t for t in pool if t[0] == old[0] or kind in ("type", "word") if _kind(t) == kind]
            or [old]
        )
    same = [at for at in places if tokens[at] == old]
    for at in same if random.random() < 0.3 else [random.choice(same)]:
        tokens[at] = new


def mutate_text(random, data, other):
    text, borrowed = (each.decode("utf-8", "surrogateescape") for each in (data, other))
    roll = random.random()
    if roll < 0.2:
        shuffle(random, pieces := text.splitlines(True), borrowed.splitlines(True), longest=2)
    elif roll < 0.4:
        shuffle(random, pieces := _TOKEN.findall(text), _TOKEN.findall(borrowed))
    elif roll < 0.47:
        shuffle(random, pieces := _TOKEN.findall(text), _STRAYS, longest=1)
    elif roll < 0.5:
        return mutate_bytes(random, data, other)
    else:
        _replace_token(random, pieces := _TOKEN.findall(text), _TOKEN.findall(borrowed))
    return "".join(pieces).encode("utf-8", "surrogateescape")


def mutate_log(random, data, other):
    if random.random() < 0.6:
        return mutate_text(random, data, other)
    dumps, borrowed = (re.split(rb"(?m)^(?=// -----//)", each) for each in (data, other))
    shuffle(random, dumps, borrowed, longest=2)
    return b"".join(dumps)


def mutate_reproducer(random, data, other):
    """Mostly in the resource, and there in the pipeline."""
    mark = random.choice([b"", b"{-#", b'pipeline: "', b'pipeline: "'])
    start, borrowed = (max(each.find(mark), 0) for each in (data, other))
    return data[:start] + mutate_text(random, data[start:], other[borrowed:])


def _instructions(data):
    """Each as its opcode and then its operands."""
    words, at, found = struct.unpack_from(f"<{len(data) // 4}I", data), 5, []
    while at < len(words):
        count = max(words[at] >> 16, 1)
        found.append([words[at] & 0xFFFF, *words[at + 1 : at + count]])
        at += count
    return found


def mutate_spirv(random, data, other):
    instructions, borrowed, roll = _instructions(data), _instructions(other), random.random()
    if roll < 0.1 or not instructions:
        return mutate_bytes(random, data, other)
    words = random.choice(instructions)
    at = random.randrange(len(words))
    if roll < 0.3:
        shuffle(random, instructions, borrowed, longest=2)
    elif roll < 0.4:
        words[at + 1 : at + 2] = random.choice([[], words[at : at + 2]])
    elif roll < 0.55 and at:
        words[at] = random.choice([random.choice(_NUMBERS), random.randrange(60)])
    else:  # a label for a label or a type for a type, as it comes from a like instruction
        peers = [each for each in instructions if each[0] == words[0]] if at else borrowed
        peers = [each for each in random.choice([peers, peers, instructions]) if len(each) > at]
        words[at] = random.choice(peers or [words])[at]
    flat = [w for opcode, *rest in instructions for w in (len(rest) + 1 << 16 | opcode, *rest)]
    return data[:20] + struct.pack(f"<{len(flat)}I", *flat)


def _messages(root):
    found = [root]
    for message in found:
        for field, held in message.ListFields():
            if field.message_type:
                found += held if field.is_repeated else [held]
    return found


def _scalar(random, field):
    if field.enum_type:
        return random.choice([*field.enum_type.values_by_number, 99])
    if field.type == field.TYPE_STRING:
        return random.choice(["", "a", "DuckDB", "datafusion", 'é"\n\0', "[1]", "random:"])
    if field.type == field.TYPE_BYTES:
        return random.choice([b"", b"\xff", b"\xff" * 16])
    if field.type == field.TYPE_BOOL:
        return random.random() < 0.5
    if field.type in (field.TYPE_FLOAT, field.TYPE_DOUBLE):
        return random.choice([-0.0, float("nan"), float("inf")])
    is_signed = field.type in (field.TYPE_INT32, field.TYPE_INT64)
    return random.choice([0, 1, *_NUMBERS[:-1], *[-1, -2, -(1 << 31)] * is_signed])


def mutate_message(random, root, other):
    """Clear a field or set one, perhaps to a message of its type from another plan."""
    message = random.choice([each for each in _messages(root) if each.DESCRIPTOR.fields])
    present = [field for field, _ in message.ListFields()]
    field = random.choice(random.choice([present, None]) or list(message.DESCRIPTOR.fields))
    held = getattr(message, field.name)
    if field in present and random.random() < 0.3:
        message.ClearField(field.name)
    elif field.message_type:
        donors = [each for each in _messages(other) if each.DESCRIPTOR is field.message_type]
        (child := held.add() if field.is_repeated else held).SetInParent()
        if donors and random.random() < 0.8:
            child.CopyFrom(random.choice(donors))
    elif field.is_repeated:
        held.append(_scalar(random, field))
    else:
        setattr(message, field.name, _scalar(random, field))


def mutate_json(random, root):
    """Give a field a value that no message could hold, or add a field from a later spec."""
    holders = [root]
    for holder in holders:
        items = holder.values() if isinstance(holder, dict) else holder
        holders += [item for item in items if item and isinstance(item, dict | list)]
    holder = random.choice(holders)
    key = random.choice(
        [*holder, "@type", "newer", "unknownJson"]
        if isinstance(holder, dict)
        else range(len(holder))
    )
    scalars = [None, True, "", "x", "\ud800", 1.5, 10**400, float("inf"), float("nan"), -1, 1 << 40]
    scalars += [f"{holder[key]}_NEWER"] * 4 if key in holder and isinstance(holder, dict) else []
    holder[key] = random.choice([*scalars, [], {}, [None], [[]], {"@type": "a/b"}, {"@type": 1}])

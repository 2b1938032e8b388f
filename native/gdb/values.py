"""
Reads values, and says which of them can be told.

Every value is read in two runs, whose unset memory was filled with different bytes (unset.py). It is told only if both
agree. If each holds just its run's filling, it was never set. Anything else came from such a value, or from chance.
"""
import re
import struct
import sys
from collections import namedtuple
from itertools import islice

import gdb
from own_code import covering, function_block, has_begun, own_file, variables_in
from sanitized import addresses_of, memory
from session import request

# As numbers, one is far below zero and the other far above. As pointers, neither is valid.
FILLS = (0xAA, 0x55)
MOST_ELEMENTS, MOST_CHARACTERS, MOST_DEPTH, MOST_INDEX = 10, 60, 2, 10000
NEVER_SET = "never set"
ESCAPES = {"\n": "\\n", "\t": "\\t", "\r": "\\r", "\0": "\\0", "\\": "\\\\"}

# `text` is None for a valid pointer, whose address would tell nothing.
Scalar = namedtuple("Scalar", "raw text")
Text = namedtuple("Text", "raw")
Group = namedtuple("Group", "parts is_cut")
INVALID = "invalid"

if request["isCpp"]:
    sys.path.append("/usr/share/gcc/python")
    try:
        from libstdcxx.v6.printers import register_libstdcxx_printers

        register_libstdcxx_printers(None)
    except ImportError:
        pass


class Unknown(Exception):
    pass


class Outside(Exception):
    pass


def plain(value):
    is_reference = value.type.strip_typedefs().code in (gdb.TYPE_CODE_REF, gdb.TYPE_CODE_RVALUE_REF)
    return value.referenced_value() if is_reference else value


def code_of(value):
    return value.type.strip_typedefs().code


def is_character(kind):
    return kind.strip_typedefs().unqualified().name == "char"


def is_of_tests(address):
    """Hidden tests may share a file with visible ones, and a stray pointer could land among their constants."""
    if not request.get("hidesConstants"):
        return False
    with open("/proc/%d/maps" % gdb.selected_inferior().pid, encoding="latin1") as maps:
        ranges = [line.split()[0].split("-") for line in maps if line.endswith("/program\n")]
    return any(int(start, 16) <= address < int(end, 16) for start, end in ranges)


def value_of(symbol, frame):
    value = symbol.value(frame)
    addresses = addresses_of(symbol, frame, function_block(frame.block()))
    if not addresses or (value.address is not None and int(value.address) in addresses):
        return value
    if len(addresses) > 1:
        raise Unknown()
    return gdb.Value(addresses.pop()).cast(symbol.type.pointer()).dereference()


def index_in(frame, text):
    def located(name):
        symbol = gdb.lookup_symbol(name[0], frame.block())[0]
        if not (symbol and symbol.needs_frame and request.get("isSanitized")):
            return name[0]
        gdb.set_convenience_variable("own_" + name[0], plain(value_of(symbol, frame)))
        return "$own_" + name[0]

    try:
        return int(gdb.parse_and_eval(re.sub(r"(?<![\w.'\\])(?<!->)[A-Za-z_]\w*", located, text)))
    except gdb.MemoryError:
        raise Unknown()


def evaluate(frame, use, follows=True):
    """A use is a variable, and the steps that lead from it. gdb's own reading would check no index."""
    symbol, is_member = gdb.lookup_symbol(use["root"], frame.block())
    frame.select()
    if is_member or use["root"] == "this":
        value = gdb.parse_and_eval(use["root"])
    elif symbol and (symbol.is_variable or symbol.is_argument) and own_file(symbol.symtab) and has_begun(symbol, frame):
        value = value_of(symbol, frame)
    else:
        raise Unknown()
    for kind, text in use["steps"]:
        value = plain(value)
        index = index_in(frame, text) if kind == "index" else 0
        if code_of(value) == gdb.TYPE_CODE_PTR:
            if not (follows or use["root"] == "this") or is_of_tests(int(value + index)):
                raise Unknown()
            value = (value + index).dereference()
        elif kind != "field":
            value = element(value, index)
        if kind == "field":
            value = value[text]
    return plain(value)


def element(value, index):
    if code_of(value) == gdb.TYPE_CODE_ARRAY:
        last = value.type.strip_typedefs().range()[1]
        if last < 0:
            raise Unknown()
        if not 0 <= index <= last:
            raise Outside()
        return value[index]
    printer = gdb.default_visualizer(value)
    if hint_of(printer) == "string":
        text = printer.to_string()
        if not 0 <= index <= text.length:
            raise Outside()
        return gdb.Value(text.address + index).cast(gdb.lookup_type("char").pointer()).dereference()
    if hint_of(printer) != "array" or index > MOST_INDEX:
        raise Unknown()
    for _, child in islice(printer.children(), index, None) if index >= 0 else []:
        return gdb.Value(child)
    raise Outside()


def hint_of(printer):
    return printer.display_hint() if hasattr(printer, "display_hint") else None


def string_at(address, most):
    raw = b""
    while len(raw) < min(most, MOST_CHARACTERS + 1) and not raw.endswith(b"\0"):
        raw += memory(address + len(raw), 1)
    return Text(raw)


def group(parts, follows, depth):
    first = list(islice(parts, MOST_ELEMENTS + 1))
    shown = [(name, reading(plain(gdb.Value(part)), follows, depth + 1)) for name, part in first[:MOST_ELEMENTS]]
    return Group(shown, len(first) > MOST_ELEMENTS)


def reading(value, follows=True, depth=0):
    kind = value.type.strip_typedefs()
    if kind.code == gdb.TYPE_CODE_ARRAY:
        length = kind.range()[1] + 1
        if is_character(kind.target()):
            return string_at(int(value.address), length)
        return group(((None, value[index]) for index in range(length)), follows, depth) if depth < MOST_DEPTH else None
    if kind.code == gdb.TYPE_CODE_STRUCT:
        return read_object(value, kind, follows, depth)
    raw = memory(int(value.address), kind.sizeof) if value.address is not None else b""
    if kind.code == gdb.TYPE_CODE_PTR:
        return read_pointer(int(value), raw, follows and is_character(kind.target()))
    if kind.code == gdb.TYPE_CODE_FLT:
        return Scalar(raw, shortest(float(value), kind.sizeof))
    if is_character(kind):
        code = int(value)
        return Scalar(raw, quoted(chr(code), "'") if 32 <= code < 127 or chr(code % 256) in ESCAPES else str(code))
    if kind.code in (gdb.TYPE_CODE_BOOL, gdb.TYPE_CODE_ENUM):
        return Scalar(raw, str(value))
    return Scalar(raw, str(int(value))) if kind.code in (gdb.TYPE_CODE_INT, gdb.TYPE_CODE_CHAR) else None


def read_pointer(address, raw, is_string):
    if address == 0:
        return Scalar(raw, "NULL")
    try:
        memory(address, 1)
        return string_at(address, MOST_CHARACTERS + 1) if is_string and not is_of_tests(address) else Scalar(raw, None)
    except gdb.MemoryError:
        return Scalar(raw, INVALID)


def read_object(value, kind, follows, depth):
    printer = gdb.default_visualizer(value)
    if hint_of(printer) == "string":
        text = printer.to_string()
        return Text(memory(text.address, min(text.length, MOST_CHARACTERS + 1)) + b"\0")
    if depth >= MOST_DEPTH:
        return None
    if hint_of(printer) == "array":
        return group(((None, child) for _, child in printer.children()), follows, depth)
    # The insides of a library's classes mean nothing to a student.
    if printer or (kind.name or "").startswith(("std::", "_")):
        return None
    fields = [each for each in kind.fields() if each.name and hasattr(each, "bitpos") and not (each.artificial or each.is_base_class)]
    return group(((each.name, value[each]) for each in fields), follows, depth)


def shortest(number, size):
    """The fewest digits that give the same number back."""
    if size == 4:
        for digits in range(1, 10):
            rounded = float("%.*g" % (digits, number))
            if abs(rounded) < 3.4e38 and struct.pack("f", rounded) == struct.pack("f", number):
                return repr(rounded)
    return repr(number)


def quoted(text, mark):
    def spelt(character):
        if character == mark:
            return "\\" + mark
        return ESCAPES.get(character, character if character.isprintable() else "\\x%02x" % (ord(character) % 256))

    return mark + "".join(map(spelt, text)) + mark


def read(frame, use, follows=True):
    try:
        return reading(evaluate(frame, use, follows), follows)
    except (Outside, gdb.MemoryError):
        # A variable itself is always somewhere, even if gdb cannot find it.
        return Scalar(b"", INVALID) if use["steps"] else None
    # The library's printers raise whatever they meet in a damaged object.
    except Exception:
        return None


def read_at(place, use, follows=True):
    """A variable that takes what getchar returns is told as the character that it stands for."""
    found = read(place.frame, use, follows)
    takes_characters = any(each["name"] == use["text"] for each in covering(place, "characters"))
    if not (takes_characters and isinstance(found, Scalar) and re.fullmatch(r"-?\d+", found.text or "")):
        return found
    code = int(found.text)
    meaning = "EOF" if code == -1 else quoted(chr(code), "'") if 32 <= code < 127 or code in (9, 10, 13) else None
    return found._replace(text="%s (%d)" % (meaning, code)) if meaning else found


def read_result(value):
    """What a function returns may lie in a register, where it has no address."""
    try:
        return reading(plain(value))
    except Exception:
        return None


def is_filling(raw, fill):
    return len(raw) > 0 and raw == bytes([fill]) * len(raw)


def agreed(one, other):
    """The text of what two runs read, or None."""
    if one is None or type(one) is not type(other):
        return None
    if isinstance(one, Scalar):
        if is_filling(one.raw, FILLS[0]) and is_filling(other.raw, FILLS[1]):
            return NEVER_SET
        return one.text if one.text == other.text else None
    if isinstance(one, Text):
        return agreed_text(one.raw, other.raw)
    texts = [agreed(mine, theirs) for (_, mine), (_, theirs) in zip(one.parts, other.parts)]
    if len(one.parts) != len(other.parts) or (texts and not any(texts)):
        return None
    if texts and all(text == NEVER_SET for text in texts):
        return None if one.is_cut else NEVER_SET
    parts = [(name + " = " if name else "") + (text or "…") for (name, _), text in zip(one.parts, texts)]
    is_cut = one.is_cut
    while parts[-2:] == [NEVER_SET] * 2:
        parts, is_cut = parts[:-1], True
    return "{%s}" % ", ".join(parts + ["…"] * is_cut)


def agreed_text(one, other):
    same = next((index for index, pair in enumerate(zip(one, other)) if pair[0] != pair[1]), len(one))
    text = quoted(one[: min(same, MOST_CHARACTERS)].rstrip(b"\0").decode("utf8", "surrogateescape"), '"')
    if one == other:
        return text if one.endswith(b"\0") and len(one) <= MOST_CHARACTERS + 1 else text + "…"
    if tuple(one[same : same + 1] + other[same : same + 1]) != FILLS:
        return None
    return text + " and then characters that were never set" if same else NEVER_SET


def told(name, one, other):
    """As the record keeps a value."""
    text = agreed(one, other)
    state = {NEVER_SET: "never-set", INVALID: "invalid"}.get(text)
    return text and ({"name": name, "state": state} if state else {"name": name, "state": "set", "text": text})


def stands_with(value, readings, others):
    """Whether a third run bears a told value out, as far as it is set."""
    name, text = value["name"], value.get("text", NEVER_SET)
    return NEVER_SET in text or (name in others and agreed(readings[name][1], others[name][1]) == text)


def variable(name):
    return {"text": name, "root": name, "steps": [], "role": "read"}


def names_in(text):
    return re.findall(r"\w+", text)


def moving_at(place):
    """In the middle of `v[i++]`, nobody can say which `i` is meant."""
    return {name for each in covering(place, "statements") for name in each["moving"]}


def uses_at(place):
    """Those of the line, and then of the conditions that led to it, innermost first."""
    own = [use for each in covering(place, "statements") for use in each["uses"]]
    moving = moving_at(place)
    guards = [use for each in reversed(covering(place, "guards")) if each["first"] < place.line for use in each["uses"]]
    guarding = [dict(use, role="base" if use["role"] == "base" else "guard") for use in guards]
    return [use for use in own + guarding if not moving & set(names_in(use["text"]))]


def readings_at(place, follows=True):
    """Each use's text, with its role and its reading. A line without any gets the function's plain variables."""
    found = {}
    for use in uses_at(place):
        if found.get(use["text"], ("base",))[0] in ("base", "written"):
            found[use["text"]] = (use["role"], read_at(place, use, follows))
    if not any(each for _, each in found.values()):
        left_out = moving_at(place) | {"argc", "argv"}
        found = {name: ("guard", read_at(place, variable(name), False)) for name in variables_in(place) if name not in left_out}
    return found


def worth_telling(one, other):
    values = []
    for name, (role, mine) in one.items():
        value = told(name, mine, other.get(name, (role, None))[1])
        if not value:
            continue
        is_null = value.get("text") == "NULL"
        is_wanted = {
            # What is only written to, or only leads somewhere, matters where it is not there at all.
            "written": isinstance(mine, Scalar) and not mine.raw and value["state"] == "invalid",
            "base": isinstance(mine, Scalar) and (is_null or value["state"] != "set"),
            # A condition may have changed since, and need not have read all that it names.
            "guard": value["state"] == "set" and isinstance(mine, (Scalar, Text)),
        }
        if is_wanted.get(role, True):
            values.append(value)
    return values

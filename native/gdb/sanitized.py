"""
Finds the local variables that AddressSanitizer has moved: arrays, and all whose address is taken.

The debugging data places them by a register, which the compiler reuses once the code has no more need of it. gdb then
reads other memory. The sanitizer's own table of them, to which the start of their part of the frame points, stays right.
"""
import re
import struct

import gdb
from session import read_file, request

# That part starts with three words: this mark, the address of the table, and that of the function.
MARK = struct.pack("I", 0x41B58AB3)
# A function that calls no other may keep this many bytes below the stack pointer.
RED_ZONE = 128


def memory(address, length):
    return bytes(gdb.selected_inferior().read_memory(address, length))


def setup_length(block):
    """How much of a function's code runs before these variables have their place."""
    return max(memory(block.start, block.end - block.start).find(MARK), 0) if request.get("isSanitized") else 0


def top_of(frame, bottom):
    """gdb shows no caller of main, whose frame is the last on the stack."""
    if frame.older():
        return int(frame.older().read_register("sp"))
    maps = read_file("/proc/%d/maps" % gdb.selected_inferior().pid)
    return min(end for end in (int(each, 16) for each in re.findall(rb"(?m)^\w+-(\w+)", maps)) if end > bottom + RED_ZONE)


def addresses_of(symbol, frame, block):
    """Empty, if it was not moved. An earlier call may have left its mark behind, and then there are several."""
    if not (request.get("isSanitized") and symbol.needs_frame):
        return set()
    bottom = int(frame.read_register("sp")) - RED_ZONE
    stack = memory(bottom, top_of(frame, bottom) - bottom)
    words = struct.Struct("3Q" if gdb.lookup_type("char").pointer().sizeof == 8 else "3I")
    found = set()
    for mark in re.finditer(re.escape(MARK), stack[: len(stack) - words.size]):
        _, table, function = words.unpack_from(stack, mark.start())
        if block.start <= function < block.end:
            text = gdb.Value(table).cast(gdb.lookup_type("char").pointer()).string("utf8")
            offsets = re.findall(r" (\d+) \d+ \d+ %s(?::%d)?(?= |$)" % (re.escape(symbol.name), symbol.line), text)
            found |= {bottom + mark.start() + int(offset) for offset in offsets}
    return found

"""The student's own functions, lines and frames. Nothing else is ever looked at, so no test's line or variable is told."""
import os
from collections import namedtuple
from functools import lru_cache

import gdb
import sanitized
from session import command, read_libraries, request

SOURCES = request["sources"]
# What the sandbox tells every compiler that its folder is called.
BUILD_FOLDER = "/proc/self/cwd"
MOST_FRAMES = 200


def own_file(symtab):
    name = symtab and os.path.relpath(symtab.fullname(), BUILD_FOLDER)
    return name if name in SOURCES else None


class Function:
    """Addresses are kept as offsets, since the program may be loaded elsewhere in each run."""

    def __init__(self, block, file, table):
        self.block, self.file = block, file
        self.name = name_of(block.function)
        # Where the code of each line, or of a part of one, begins.
        self.lines = sorted({(pc - block.start, line) for pc, line in table if block.start <= pc < block.end})
        self.setup_length = sanitized.setup_length(block)

    def address(self, offset):
        return self.block.start + offset

    def addresses(self, is_wanted):
        return [(self.address(offset), line) for offset, line in self.lines if is_wanted(line)]

    def body(self):
        """The first address at which its frame and its parameters are in place."""
        return self.address(next((offset for offset, _ in self.lines if offset > self.setup_length), 0))


def name_of(symbol):
    name = symbol.print_name.replace("(anonymous namespace)::", "").replace("[abi:cxx11]", "")
    before, called, _ = name.partition("operator()")
    # A program of unit tests has a main of its own.
    return "main" if name.startswith("rubricate_main") else before + called if called else name.split("(")[0]


def function_block(block):
    while block and not block.function:
        block = block.superblock
    return block


@lru_cache(maxsize=None)
def functions():
    found, tables = {}, {}
    for file, source in SOURCES.items():
        for line in source["functions"]:
            try:
                places = gdb.decode_line('"%s":%d' % (os.path.basename(file), line))[1] or []
            except gdb.error:
                continue
            for place in places:
                block = own_file(place.symtab) == file and place.pc and function_block(gdb.block_for_pc(place.pc))
                if not block or block.start in found or own_file(block.function.symtab) is None:
                    continue
                unit = (file, block.static_block.start)
                if unit not in tables:
                    tables[unit] = [(entry.pc, entry.line) for entry in place.symtab.linetable() if entry.line]
                found[block.start] = Function(block, file, tables[unit])
    return list(found.values())


@lru_cache(maxsize=None)
def test_functions():
    """Those of the file of unit tests. What they declare is filled, and never read."""
    try:
        symtab = gdb.decode_line('"%s":1' % os.path.basename(request["tests"]))[1][0].symtab
    except (KeyError, TypeError, gdb.error):
        return []
    table = [(entry.pc, entry.line) for entry in symtab.linetable() if entry.line]
    blocks = filter(None, (function_block(gdb.block_for_pc(pc)) for pc, _ in table))
    return [Function(block, None, table) for block in {block.start: block for block in blocks}.values()]


def function_of(frame):
    start = function_block(frame.block()).start
    return next((each for each in functions() if each.block.start == start), None)


Place = namedtuple("Place", "frame file line")


def place_of(frame):
    found = frame.find_sal()
    file = own_file(found.symtab)
    return Place(frame, file, found.line) if file and found.line and frame.function() else None


def own_frames():
    """Innermost first. Reading the libraries takes longer than a run does, so it waits until a stop lies in one."""
    if "in section" not in command("info symbol $pc"):
        read_libraries()
    places, frame = [], gdb.newest_frame()
    for _ in range(MOST_FRAMES):
        if frame is None:
            break
        places.append(place_of(frame))
        try:
            frame = frame.older()
        except gdb.error:
            break
    return [place for place in places if place]


def depth_of(frame):
    """Tells one call of a function from another. It is larger for the callers."""
    caller = frame.older()
    return int(caller.read_register("sp")) if caller else 0


def calls_in(places):
    calls = []
    for place in places:
        call = {"function": name_of(place.frame.function()), "at": {"file": place.file, "line": place.line}}
        if calls and calls[-1][0] == call:
            calls[-1][1] += 1
        else:
            calls.append([call, 1])
    return [dict(call, times=times) if times > 1 else call for call, times in calls]


def covering(place, part):
    """The statements, or the guards, that a line belongs to."""
    return [each for each in SOURCES[place.file][part] if each["first"] <= place.line <= each["last"]]


def has_begun(symbol, frame):
    """gdb knows a variable throughout its block, where it holds rubbish until its declaration has run."""
    place = place_of(frame)
    if symbol.is_argument or not symbol.needs_frame or not place or symbol.line < place.line:
        return True
    if symbol.line > place.line:
        return False
    if [symbol.line, symbol.name] in SOURCES[place.file]["bare"]:
        return True
    function = function_of(frame)
    parts = function.addresses(place.line.__eq__) if function else []
    is_counter = any(each["isLoop"] and each["first"] == place.line for each in covering(place, "guards"))
    return is_counter and len(parts) > 1 and frame.pc() >= parts[1][0]


def variables_in(place):
    """The names of the function's own variables that have been declared by this line."""
    names, block = [], place.frame.block()
    while block and not block.is_static:
        declared = [each for each in block if each.is_argument or (each.is_variable and 0 < each.line < place.line)]
        names = [each.name for each in declared] + names
        block = None if block.function else block.superblock
    return list(dict.fromkeys(names))

"""Fills memory that the program has not set with bytes of our choice, and finds the variable on which a result depends."""
import os
from collections import namedtuple
from functools import lru_cache, partial

import gdb
import values
from own_code import SOURCES, covering, depth_of, function_of, functions, test_functions
from sanitized import RED_ZONE
from session import Run, request

# Each call that is filled costs two stops. In later calls, such variables are not told at all.
MOST_CALLS = 100
MOST_BYTES = 1 << 20
MOST_READS = 150
SCALARS = (gdb.TYPE_CODE_INT, gdb.TYPE_CODE_CHAR, gdb.TYPE_CODE_FLT, gdb.TYPE_CODE_BOOL, gdb.TYPE_CODE_ENUM, gdb.TYPE_CODE_PTR)

Variable = namedtuple("Variable", "file line name")
# Stands for all that malloc and new give, and for what a unit test hands over.
HEAP = Variable(None, 0, None)


@lru_cache(maxsize=None)
def unset_in(function):
    """Its variables that start without a value. A constructor may leave some of an object's members so."""
    found = {}
    for address, _ in function.addresses(bool):
        block = gdb.block_for_pc(address)
        while block and not block.is_static:
            for symbol in block:
                if not (symbol.is_variable and symbol.needs_frame and not symbol.is_argument):
                    continue
                kind = symbol.type.strip_typedefs()
                is_own_object = kind.code == gdb.TYPE_CODE_STRUCT and not (kind.name or "").startswith(("std::", "__"))
                is_bare = function.file is None or [symbol.line, symbol.name] in SOURCES[function.file]["bare"]
                if is_own_object or (is_bare and kind.code != gdb.TYPE_CODE_STRUCT):
                    found[Variable(function.file, symbol.line, symbol.name)] = symbol
            block = None if block.function else block.superblock
    return found


class FilledRun(Run):
    """`fill` is a byte. `exceptions` gives some variables another."""

    def __init__(self, fill, exceptions=None, **options):
        self.fill_of = lambda variable: (exceptions or {}).get(variable, fill)
        # In the order in which they first came to be, with the addresses that they have had.
        self.filled = {HEAP: []}
        self.calls = {}
        heap = self.fill_of(HEAP)
        environment = {
            "GLIBC_TUNABLES": "glibc.malloc.tcache_count=0:glibc.malloc.perturb=%d" % (heap ^ 0xFF),
            "ASAN_OPTIONS": os.environ.get("ASAN_OPTIONS", "") + ":malloc_fill_byte=%d:max_malloc_fill_size=%d" % (heap, MOST_BYTES),
        }
        super().__init__(environment=environment, **options)
        for function in functions() + test_functions():
            unset = unset_in(function)
            fixed = {variable: symbol for variable, symbol in unset.items() if not symbol.type.dynamic}
            if fixed:
                self.fill_between(function, function.address(0), function.body(), fixed)
            for variable in unset.keys() - fixed.keys() if function.file else []:
                self.fill_sized_array(function, variable, unset[variable])

    def fill_sized_array(self, function, variable, symbol):
        """It has its place only once its declaration has run."""
        declaring = function.addresses(lambda line: line == variable.line)
        later = [address for address, _ in function.addresses(bool) if declaring and address > declaring[-1][0]]
        if later and len(covering(variable, "statements")) == 1:
            self.fill_between(function, declaring[0][0], later[0], {variable: symbol})

    def fill_between(self, function, before, address, symbols):
        """A loop may come back to `address`, so it is filled there only when it was reached through `before`."""
        key, due = (function, address), []

        def arm():
            self.calls[key] = self.calls.get(key, 0) + 1
            if not due and self.calls[key] <= MOST_CALLS:
                due.append(True)
                # Whatever else watches a function's first line must find the filling there.
                self.watch(address, fill, 1, goes_first=True)

        def fill():
            due.clear()
            frame = gdb.newest_frame()
            for variable, symbol in symbols.items():
                self.fill(frame, variable, symbol)

        self.watch(before, arm, MOST_CALLS + 1)

    def fill(self, frame, variable, symbol):
        try:
            value = values.value_of(symbol, frame)
            start, size = int(value.address), min(value.type.sizeof, MOST_BYTES)
            # What a lambda has captured lies outside its frame, and has its value already.
            if int(frame.read_register("sp")) - RED_ZONE <= start < (depth_of(frame) or float("inf")):
                owner = variable if variable.file else HEAP
                gdb.selected_inferior().write_memory(start, bytes([self.fill_of(owner)]) * size)
                self.filled.setdefault(owner, []).append(range(start, start + size))
        except (gdb.error, TypeError, values.Unknown):
            pass

    def readings_at(self, place, follows=True):
        return self.without_unfilled(place, values.readings_at(place, follows))

    def without_unfilled(self, place, readings):
        function = function_of(place.frame)
        if function and all(count <= MOST_CALLS for (each, _), count in self.calls.items() if each is function):
            return readings
        doubtful = {each.name for each in unset_in(function)} if function else {name for _, name in SOURCES[place.file]["bare"]}
        return {text: each for text, each in readings.items() if not doubtful & set(values.names_in(text))}

    def owner_of(self, address):
        return next((variable for variable, ranges in self.filled.items() if any(address in each for each in ranges)), HEAP)


def find_culprit(outcome_of, fill, other_fill, variables):
    """Two fillings give different outcomes. This finds a variable whose filling alone changes the outcome, each time."""

    def outcome(count):
        return outcome_of(fill, dict.fromkeys(variables[:count], other_fill))

    usual = outcome(0)
    same, changed, unusual = 0, len(variables), outcome(len(variables))
    if usual == unusual:
        return None
    while changed - same > 1:
        middle = (same + changed) // 2
        found = outcome(middle)
        if found == usual:
            same = middle
        else:
            changed, unusual = middle, found
    is_repeatable = outcome(same) == usual and outcome(changed) == unusual
    return variables[same] if is_repeatable else None


def is_scalar(variable):
    symbols = [unset_in(function).get(variable) for function in functions()]
    return any(symbol is not None and symbol.type.strip_typedefs().code in SCALARS for symbol in symbols)


def set_on_line(place):
    return {use["text"] for each in covering(place, "statements") for use in each["uses"] if use["role"] == "written"}


def reads_at(place):
    """What a line reads before it has had a chance to set it."""
    written, reads = set(), []
    for statement in covering(place, "statements"):
        uses = statement["uses"]
        reads += [use for use in uses if use["role"] in ("read", "base", "stepped") and use["text"] not in written]
        written |= {use["text"] for use in uses if use["role"] in ("written", "passed")}
    return reads


def watch_first_read(run, culprit):
    """The run then stops before the first line that reads the culprit's filling, with that use's text."""

    def check(uses):
        frame = gdb.newest_frame()
        for use in uses:
            try:
                value = values.evaluate(frame, use)
                found = values.reading(value) if values.code_of(value) in SCALARS else None
                is_unset = isinstance(found, values.Scalar) and values.is_filling(found.raw, run.fill_of(culprit))
                if is_unset and run.owner_of(int(value.address)) == culprit:
                    return use["text"]
            except (gdb.error, values.Unknown, values.Outside):
                continue
        return None

    by_name = is_scalar(culprit)
    for function in functions():
        for address, line in function.addresses(bool):
            reads = reads_at(Variable(function.file, line, None))
            uses = [use for use in reads if (use["text"] == culprit.name if by_name else use["steps"] or request["isCpp"])]
            if uses and address >= function.body():
                run.watch(address, partial(check, uses), MOST_READS)

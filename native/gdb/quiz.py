"""For each input, the lines that run, with the numbers that stand before each, and what each function returns."""
import math
from functools import partial
from itertools import takewhile

import gdb
import values
from own_code import SOURCES, covering, functions, place_of
from session import path_of, reply, request
from unset import FilledRun, reads_at


def number_in(value):
    """A character is none, since nobody works out its code by hand."""
    value = values.plain(value)
    if values.code_of(value) == gdb.TYPE_CODE_FLT:
        return float(values.shortest(float(value), value.type.sizeof)) if math.isfinite(float(value)) else None
    is_number = values.code_of(value) == gdb.TYPE_CODE_INT and value.type.sizeof > 1
    # In C++ a comparison gives a bool.
    return int(value) if is_number or (values.code_of(value) == gdb.TYPE_CODE_BOOL and value.address is None) else None


def number_at(frame, line, reading):
    """gdb also knows the variables of a block that are declared further down."""
    try:
        symbols = [gdb.lookup_symbol(name, frame.block())[0] for name in reading["names"]]
        if all(symbol and (symbol.is_argument or symbol.line < line) for symbol in symbols):
            return number_in(gdb.parse_and_eval(reading["code"]))
    except gdb.error:
        pass
    return None


class Recorder:
    def __init__(self, run, fill):
        self.run, self.fill, self.steps, self.calls, self.open_calls = run, fill, [], [], []
        for function in functions():
            stops = {stop["line"]: (index, stop) for index, stop in enumerate(request["stops"]) if stop["file"] == function.file}
            starts = {line: address for address, line in reversed(function.addresses(stops.__contains__)) if address >= function.body()}
            for line, address in starts.items():
                run.watch(address, partial(self.step, *stops[line]))
            heads = {guard[end] for guard in SOURCES[function.file]["guards"] for end in ("first", "last")}
            for address in {line: address for address, line in reversed(function.addresses(heads.__contains__))}.values():
                run.watch(address, self.tests_unset, 1)
            if function.name != "main":
                run.watch(function.body(), partial(self.enter, function), 1)

    def step(self, index, stop):
        frame = gdb.newest_frame()
        numbers = {reading["text"]: number_at(frame, stop["line"], reading) for reading in stop["readings"]}
        self.steps.append({"stop": index, "numbers": numbers})
        return len(self.steps) >= request["mostSteps"]

    def tests_unset(self):
        """Every filling may well take the same branch, so the recording ends at a condition that reads one."""
        place = place_of(gdb.newest_frame())
        if not place or self.fill == 0:
            return False
        # As in `(c = getchar()) != EOF && c != ' '`.
        written = {use["text"] for each in covering(place, "statements") for use in each["uses"] if use["role"] == "written"}
        readings = [values.read(place.frame, use) for use in reads_at(place) if use["text"] not in written]
        return any(isinstance(each, values.Scalar) and values.is_filling(each.raw, self.fill) for each in readings)

    def enter(self, function):
        frame = gdb.newest_frame()
        if gdb.solib_name(frame.older().pc()):
            return
        call = {"function": function.name, "file": function.file, "line": function.lines[0][1], "from": len(self.steps)}
        self.open_calls.append((call, gdb.FinishBreakpoint(frame, internal=True)))
        self.run.watch(frame.older().pc(), self.leave, 1)

    def leave(self):
        call, finish = self.open_calls[-1]
        if finish.return_value is not None:
            self.calls.append(dict(call, to=len(self.steps), result=number_in(finish.return_value)))
        self.open_calls.pop()


def record(fill):
    with FilledRun(fill) as run:
        recorder = Recorder(run, fill)
        ending = run.resume(request["seconds"])
        is_whole = ending.kind == "exit"
        if ending.kind == "watched":
            for address in list(run.breakpoints):
                run.keep(address, [])
            ending = run.resume(request["seconds"])
        return {"steps": recorder.steps, "calls": recorder.calls, "isWhole": is_whole, "ending": ending, "output": run.output()}


def is_unanimous(readings):
    return all(each == readings[0] for each in readings)


def agreed(stdin):
    """Only what runs with different bytes in their unset memory have in common. Zeros end a string that was never ended."""
    with open(path_of("stdin"), "wb") as file:
        file.write(stdin.encode())
    runs = [record(fill) for fill in (*values.FILLS, 0)]
    if any(run["ending"].kind != "exit" for run in runs):
        return False
    steps = []
    for same in takewhile(lambda same: is_unanimous([step["stop"] for step in same]), zip(*(run["steps"] for run in runs))):
        numbers = {text: each for text, each in same[0]["numbers"].items() if is_unanimous([step["numbers"][text] for step in same])}
        steps.append({"stop": same[0]["stop"], "numbers": numbers})
    return {
        "steps": steps,
        "calls": [call for call in runs[0]["calls"] if all(call in run["calls"] for run in runs) and call["to"] <= len(steps)],
        "meetsUnset": any(len(run["steps"]) > len(steps) for run in runs),
        "isWhole": all(run["isWhole"] and len(run["steps"]) == len(steps) for run in runs),
        "output": runs[0]["output"][:5000].decode("latin1") if is_unanimous([run["output"] for run in runs]) else None,
    }


recordings = []
for each in request["inputs"]:
    recordings.append(agreed(each))
    reply(recordings)

"""Follows the calls that a unit test makes of the student's code."""
import os
from functools import partial
from types import SimpleNamespace

import gdb
import values
from own_code import SOURCES, depth_of, function_block, functions, place_of
from session import WORK, read_file

MOST_CALLS = 150
MOST_RETURNS = 30


def verdict():
    """What the harness has recorded so far."""
    return read_file(os.path.join(WORK, ".verdict"))


class Follower:
    def __init__(self, run):
        self.run, self.calls, self.current = run, [], None
        self.entries = {function: partial(self.enter, function) for function in functions()}
        self.resting = list(self.entries)
        self.wake()

    def wake(self):
        for function in self.resting:
            self.run.watch(function.body(), self.entries[function])
        self.resting = []

    def enter(self, function):
        if self.current:
            # The student's code calls it, perhaps very often.
            self.run.unwatch(self.entries[function])
            self.resting.append(function)
            return False
        frame = gdb.newest_frame()
        caller = frame.older().find_sal()
        names = [each.name for each in function_block(frame.block()) if each.is_argument and each.name != "this"]
        call = self.current = SimpleNamespace(
            name=function.name,
            site=(os.path.basename(caller.symtab.filename) if caller.symtab else "", caller.line),
            verdict=verdict(),
            depth=depth_of(frame),
            finish=gdb.FinishBreakpoint(frame, internal=True),
            arguments={name: ("read", values.read(frame, values.variable(name))) for name in names},
            at={"file": function.file, "line": function.lines[-1][1]},
            readings={},
            has_returned=False,
        )
        self.calls.append(call)
        returns = dict(map(reversed, function.addresses(SOURCES[function.file]["returns"].__contains__)))
        for address in returns.values():
            self.run.watch(address, self.note_return, MOST_RETURNS)
        self.run.watch(frame.older().pc(), self.leave, 1)
        return len(self.calls) > MOST_CALLS

    def note_return(self):
        place = place_of(gdb.newest_frame())
        if place and depth_of(place.frame) == self.current.depth:
            self.current.at = {"file": place.file, "line": place.line}
            self.current.readings = self.run.readings_at(place)

    def leave(self):
        call, self.current = self.current, None
        result = call.finish.return_value
        call.has_returned, call.result = True, None if result is None else values.read_result(result)
        self.run.unwatch(self.note_return)
        self.wake()


def last_before_failure(run, check, seconds):
    """`check` is the place in the tests of the check that failed, where the framework names it."""
    follower = Follower(run)
    has_ended = run.resume(seconds).kind == "exit"
    calls = [call for call in follower.calls if call.verdict.count(b"@begin") == verdict().count(b"@begin")]
    if check:
        calls = [call for call in calls if call.site <= tuple(check) and call.site[0] == check[0]]
        nearest = max((call.site for call in calls), default=None)
        calls = [call for call in calls if call.site == nearest]
        # Some frameworks record the failure and go on.
        calls = [call for call in calls if call.verdict == calls[0].verdict]
    for call in follower.calls:
        if call.finish.is_valid():
            call.finish.delete()
    return calls[-1] if has_ended and calls and calls[-1].has_returned else None

"""Answers one question about a failed case. src/faults/trace.ts asks it, and src/core/trace.ts describes the answer."""
import re
from collections import namedtuple
from functools import partial

import loops
import recursion
import tested_calls
import values
from own_code import SOURCES, calls_in, function_of, functions, own_frames
from session import changed_files, command, path_of, read_file, reply, request
from unset import HEAP, FilledRun, find_culprit, is_scalar, set_on_line, watch_first_read
from values import FILLS

QUESTION = request["question"]
SECONDS = QUESTION["seconds"]
# What the program printed when it was graded. The expected output never enters a run.
GRADED = read_file(path_of("graded"))
MOST_VALUES, MOST_CALLS = 8, 8

# Stopping on the way to a sanitizer's report saves reading its library. The one left out is also called where all is well.
REPORTS = r"__asan_report_\w+|__ubsan_handle_(?!dynamic_type)\w+"

# What one run showed.
Seen = namedtuple("Seen", "event calls readings tested_call first_calls", defaults=[None, ()])


def seen_here(run, event, places=None, follows=True):
    places = own_frames() if places is None else places
    return Seen(event, calls_in(places), run.readings_at(places[0], follows)) if places else None


def look_at_fault(fill):
    with FilledRun(fill) as run:
        for address, _ in re.findall(r"0x(\w+) +(%s)@plt" % REPORTS, command("info functions @plt$")):
            run.watch(int(address, 16), lambda: True)
        if run.resume(SECONDS).kind not in ("crash", "watched"):
            return None
        places = own_frames()
        if not QUESTION["isStackOverflow"]:
            seen = seen_here(run, {"kind": "fault"}, places, QUESTION["follows"])
            return seen if not seen or QUESTION["readsVariables"] else seen._replace(readings={})
        # Where the stack ends is chance, and so is all that the last call holds.
        calls = [calls_in([place])[0] for place in places]
        repeated = sorted((call for call in calls if calls.count(call) > 2), key=str)
        cycle = {function_of(place.frame) for place, call in zip(places, calls) if call in repeated} - {None}
    first_calls = []
    if cycle:
        with FilledRun(fill) as run:
            first_calls = recursion.first_calls(run, cycle, SECONDS)
    return calls and Seen({"kind": "fault"}, (repeated or calls)[:1], {}, first_calls=first_calls)


def look_at_printer(fill, offset):
    with FilledRun(fill, room=offset) as run:
        is_there = run.resume(SECONDS).kind == "full" and run.output() == GRADED[:offset] and run.is_unbuffered()
        return seen_here(run, {"kind": "printed"}) if is_there else None


def look_at_end(fill):
    with FilledRun(fill) as run:
        seen = []

        def note(is_last_brace):
            # Every return passes through the brace that closes main.
            if not (is_last_brace and seen):
                seen.append(seen_here(run, {"kind": "ended"}))

        for function in functions():
            ends = dict(map(reversed, function.addresses(SOURCES[function.file]["ends"].__contains__)))
            for address in ends.values():
                run.watch(address, partial(note, False), 1)
            if function.name == "main":
                last = max(line for _, line in function.lines)
                for address, _ in function.addresses(last.__eq__):
                    run.watch(address, partial(note, True), 1)
        return seen[-1] if run.resume(SECONDS).kind == "exit" and seen and run.output() == GRADED else None


def look_at_wait(fill):
    with FilledRun(fill) as run:
        is_there = run.resume(SECONDS).kind == "waiting" and run.output() == GRADED
        return seen_here(run, {"kind": "waited"}) if is_there else None


def look_at_loop(fill):
    with FilledRun(fill, keeps_output=False) as run:
        stop = run.resume(SECONDS)
        if stop.kind == "waiting":
            return seen_here(run, {"kind": "waited"})
        if stop.kind != "running":
            return None
        places = own_frames()
        called = [function_of(place.frame) for place in places]
        recursive = next((each for each in called if each and called.count(each) > 2), None)
        # A loop around a recursion only waits for it.
        found = loops.find_loop(run, places[: called.index(recursive) + 1] if recursive else places)
        if not found:
            at = recursive and {"file": recursive.file, "line": recursive.block.function.line}
            return at and Seen({"kind": "recursed"}, [{"function": recursive.name, "at": at}], {})
        loop, function, _ = found
        passes = loops.watch_passes(run, *found)
        if not passes:
            return None
        changing = [name for name in passes[0] if any(each.get(name) != passes[0][name] for each in passes)]
        tested = [use["text"] for use in loop["uses"] if passes[0].get(use["text"], (None, None))[1]]
        event = {"kind": "looped", "changing": changing, "repeats": not set(changing) & set(tested or changing)}
        call = {"function": function.name, "at": {"file": function.file, "line": loop["first"]}}
        return Seen(event, [call], {name: each for name, each in passes[0].items() if name not in changing})


def look_at_return(fill):
    with FilledRun(fill) as run:
        call = tested_calls.last_before_failure(run, QUESTION.get("check"), SECONDS)
        calls = call and [{"function": call.name, "at": call.at}]
        return call and Seen({"kind": "returned", "function": call.name}, calls, call.readings, call)


def look_at_first_read(culprit, fill):
    with FilledRun(fill) as run:
        watch_first_read(run, culprit)
        stop = run.resume(SECONDS)
        if stop.kind != "watched":
            return None
        places = own_frames()
        seen = seen_here(run, {"kind": "unset", "name": stop.detail}, places)
        # The line has yet to run, so the counter of `for (j = 0; j < n; j++)` still holds what it did before.
        early = set_on_line(places[0]) - {stop.detail}
        return seen._replace(readings={name: each for name, each in seen.readings.items() if name not in early})


def trace_from(look, depends_on_filling=False):
    one = look(FILLS[0])
    other = one and look(FILLS[1])
    if not other or one.calls != other.calls or one.event["kind"] != other.event["kind"]:
        return None
    event = dict(one.event)
    if one.tested_call:
        event["arguments"] = values.worth_telling(one.tested_call.arguments, other.tested_call.arguments)
        event["result"] = (values.told("", one.tested_call.result, other.tested_call.result) or {}).get("text")
    if one.first_calls and [name for name, _ in one.first_calls] == [name for name, _ in other.first_calls]:
        pairs = zip(one.first_calls, other.first_calls)
        event["firstCalls"] = [{"function": name, "arguments": values.worth_telling(mine, theirs)[:4]} for (name, mine), (_, theirs) in pairs]
    told = values.worth_telling(one.readings, other.readings)
    if depends_on_filling and any(value["state"] == "set" for value in told):
        # Neither filling is zero, so both may have taken a turn that the graded run did not.
        third = look(0)
        zeroed = third.readings if third and third.calls == one.calls else {}
        told = [value for value in told if values.stands_with(value, one.readings, zeroed)]
    return {"event": event, "at": one.calls[0]["at"], "calls": one.calls[:MOST_CALLS], "values": told[:MOST_VALUES]}


variables = {}


def outcome_of(fill, exceptions=None):
    """All that a case could be graded on."""
    is_endless = QUESTION["kind"] == "looped"
    with FilledRun(fill, exceptions) as run:
        stop = run.resume(loops.SLICE if is_endless else SECONDS)
        variables.update(run.filled)
        return (None, b"") if stop.kind in ("running", "full") else (stop, run.output(), changed_files())


def find_never_set(outcomes):
    other_fill = next((fill for fill, outcome in outcomes.items() if outcome != outcomes[FILLS[0]]), None)
    culprit = None if other_fill is None else find_culprit(outcome_of, FILLS[0], other_fill, list(variables))
    if culprit is None:
        return None, None
    read = trace_from(partial(look_at_first_read, culprit))
    # A variable that no line reads was only hit by a stray index.
    if not read and (culprit == HEAP or is_scalar(culprit)):
        return None, None
    never_set = {"name": read["event"].pop("name") if read else culprit.name}
    if culprit != HEAP:
        never_set["declaredAt"] = {"file": culprit.file, "line": culprit.line}
    if read:
        return dict(never_set, usedAt=read["at"]), read
    at = never_set["declaredAt"]
    return dict(never_set, isPart=True), {"event": {"kind": "unset"}, "at": at, "calls": [], "values": []}


def answer():
    kind, offset = QUESTION["kind"], QUESTION.get("offset", 0)
    # Zero is what a fresh process mostly holds, and so what the student's own machine may have given.
    outcomes = {fill: outcome_of(fill) for fill in (FILLS[0], 0)}
    if outcomes[0] != outcomes[FILLS[0]]:
        outcomes[FILLS[1]] = outcome_of(FILLS[1])
    looks = {
        "fault": look_at_fault,
        "ended": look_at_end,
        "waited": look_at_wait,
        "looped": look_at_loop,
        "returned": look_at_return,
    }
    if kind == "printed" and all(outcomes.get(fill, outcomes[0])[1][: offset + 1] == GRADED[: offset + 1] for fill in FILLS):
        looks[kind] = partial(look_at_printer, offset=offset)
    trace = trace_from(looks[kind], FILLS[1] in outcomes) if kind in looks else None
    last = trace and kind in ("ended", "waited") and GRADED and look_at_printer(FILLS[0], len(GRADED) - 1)
    if last:
        trace["event"]["lastPrintedAt"] = last.calls[0]["at"]
    reply({"trace": trace})
    if not trace and FILLS[1] not in outcomes:
        outcomes[FILLS[1]] = outcome_of(FILLS[1])
    never_set, read = find_never_set(outcomes)
    if never_set:
        reply({"trace": dict(trace or read, neverSet=never_set)})


answer()

"""The first lines that a program runs, each with what its function's variables hold just before it."""
import gdb
import values
from own_code import functions, place_of, variables_in
from session import reply, request
from unset import FilledRun

MOST_STEPS = 250


def steps_of(fill):
    steps = []
    with FilledRun(fill) as run:

        def note():
            place = place_of(gdb.newest_frame())
            if place:
                readings = {name: ("read", values.read(place.frame, values.variable(name), False)) for name in variables_in(place)}
                steps.append(({"file": place.file, "line": place.line}, run.without_unfilled(place, readings)))
            return len(steps) >= MOST_STEPS

        for function in functions():
            starts = {line: address for address, line in reversed(function.addresses(bool)) if address >= function.body()}
            for address in starts.values():
                run.watch(address, note)
        run.resume(request["seconds"])
    return steps


def agreed_steps():
    for (at, one), (other_at, other) in zip(*map(steps_of, values.FILLS)):
        if at != other_at:
            break
        yield {"at": at, "values": values.worth_telling(one, other)}


reply(list(agreed_steps()))

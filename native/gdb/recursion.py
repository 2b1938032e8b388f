"""The calls with which a recursion began, that went on until the stack was full."""
from functools import partial

import gdb
import sanitized
import values
from own_code import depth_of, function_of, own_frames

SHOWN_CALLS, MOST_CALLS = 6, 30


def first_calls(run, cycle, seconds):
    """Outermost first, each with its function's name and what it was given. `cycle` holds the functions that take part."""
    entered, chain = {}, []

    def note(function):
        frame = gdb.newest_frame()
        # A parameter that the sanitizer moves has yet to be copied there.
        names = [each.name for each in function.block if each.is_argument and not sanitized.addresses_of(each, frame, function.block)]
        given = {name: ("read", values.read(frame, values.variable(name), False)) for name in names if name != "this"}
        entered[depth_of(frame)] = (function.name, given)
        chain[:] = [entered.get(depth_of(place.frame)) for place in reversed(own_frames()) if function_of(place.frame) in cycle]
        return len(chain) >= SHOWN_CALLS

    entries = {function: partial(run.watch, function.body(), partial(note, function), 1) for function in cycle}
    for function, enter in entries.items():
        run.watch(function.address(0), enter, MOST_CALLS)
    if run.resume(seconds).kind != "watched" or not all(chain):
        return []
    for enter in entries.values():
        run.unwatch(enter)
    # If the last of them returns, it may be a later recursion that fills the stack.
    run.watch(gdb.newest_frame().older().pc(), lambda: True, 1)
    return chain if run.resume(seconds).kind == "crash" else []

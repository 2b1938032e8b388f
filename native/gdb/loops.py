"""Finds the loop that a program does not leave, and what still changes in it."""
from functools import partial

import gdb
import values
from own_code import SOURCES, covering, depth_of, function_of, own_frames, place_of

# Seconds of the program's own. A loop that is not left within this long is taken for the one that used the time.
SLICE = 0.05
PASSES = 6


def find_loop(run, places):
    """From the innermost loop that the stopped program is in, outwards. Gives its function and depth too."""
    loops = [
        (loop, function_of(place.frame), depth_of(place.frame))
        for place in places
        for loop in reversed(covering(place, "guards"))
        if loop["isLoop"]
    ]
    for loop, function, depth in loops[:6]:
        if function is None:
            return None

        def has_left(depth=depth):
            return depth_of(gdb.newest_frame()) >= depth

        for address, _ in function.addresses(lambda line, loop=loop: not loop["first"] <= line <= loop["last"]):
            run.watch(address, has_left, 20)
        stop = run.resume(SLICE)
        run.unwatch(has_left)
        if stop.kind == "running":
            return loop, function, depth
        if stop.kind != "watched":
            return None
    return None


def uses_in(loop, file):
    inside = [each for each in SOURCES[file]["statements"] if loop["first"] <= each["first"] <= loop["last"]]
    uses = loop["uses"] + [use for each in inside for use in each["uses"]]
    return list({use["text"]: use for use in uses if use["role"] != "base"}.values())


def watch_passes(run, loop, function, depth):
    """What the loop's variables hold at the start of several passes, the first a while before the others."""
    uses = uses_in(loop, function.file)[:20]
    seen = {}

    def note(address):
        place = place_of(gdb.newest_frame())
        if place and depth_of(place.frame) == depth:
            readings = {use["text"]: ("read", values.read_at(place, use)) for use in uses}
            seen.setdefault(address, []).append(run.without_unfilled(place, readings))

    # Without optimisation a loop's body comes before its condition, so the lowest address that it reaches starts a pass.
    for address, _ in function.addresses(lambda line: loop["first"] <= line <= loop["last"])[:12]:
        run.watch(address, partial(note, address), 1)
    if run.resume(1.5 * SLICE).kind != "running":
        return []
    # gdb may know no address inside a loop that stands on one line, but the one at which the program has stopped.
    start = min(seen or [place.frame.pc() for place in own_frames() if depth_of(place.frame) == depth], default=None)
    if start is None:
        return []
    seen.setdefault(start, [])
    run.watch(start, lambda: note(start) or len(seen[start]) == PASSES, PASSES)
    return seen[start] if run.resume(3 * SLICE).kind in ("watched", "running") and len(seen[start]) > 1 else []

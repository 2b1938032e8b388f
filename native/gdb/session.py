"""
Starts, stops and restarts the program under gdb. src/faults/gdb.ts lays the folder out, and reads the reply.

All of this runs inside the sandbox, as the student's program does, and is trusted no more than that program.
"""
import json
import os
import re
import resource
import time
from collections import defaultdict, namedtuple

import gdb

FOLDER = os.path.dirname(os.path.abspath(__file__))
WORK = os.path.dirname(FOLDER)
# Sent by native/preload from inside the program, since not every sandbox lets gdb signal it.
TICK = "SIG62"
CRASHES = ["SIGSEGV", "SIGFPE", "SIGABRT", "SIGBUS", "SIGILL"]
# In ticks without progress. A program that reads an empty input will wait for ever, and one that sleeps may not.
PATIENCE = {"reading": 2, "otherwise": 8}
# Every file of a run has this limit, and a write beyond it raises SIGXFSZ.
FILE_LIMIT = resource.getrlimit(resource.RLIMIT_FSIZE)[0]


def path_of(name):
    return os.path.join(FOLDER, name)


def read_file(path):
    with open(path, "rb") as file:
        return file.read()


request = json.loads(read_file(path_of("request.json")))


def without_nothing(data):
    if isinstance(data, dict):
        return {key: without_nothing(each) for key, each in data.items() if each is not None}
    return list(map(without_nothing, data)) if isinstance(data, list) else data


def reply(data):
    """The last reply counts, even if a limit then ends the session."""
    with open(path_of("draft"), "w", encoding="ascii") as file:
        json.dump(without_nothing(data), file)
    os.replace(path_of("draft"), path_of("reply.json"))


def command(text):
    return gdb.execute(text, to_string=True)


for setting in [
    "set may-call-functions off",
    "set sysroot " + path_of("nothing"),
    "set breakpoint always-inserted on",
    "set print frame-arguments none",
    "set print frame-info short-location",
    "set print thread-events off",
    "set exec-wrapper /bin/sh .debugger/start",
    "unset environment LINES",
    "unset environment COLUMNS",
    "handle all nostop noprint pass",
    "handle SIGINT nostop noprint pass",
    "handle SIGXFSZ %s %s stop nopass" % (TICK, " ".join(CRASHES)),
]:
    command(setting)


def read_libraries():
    """For the calls that led to a stop in one. A sanitizer's has debugging data that would take seconds, so gdb gets a copy without."""
    maps = read_file("/proc/%d/maps" % gdb.selected_inferior().pid).decode("latin1")
    for path, name in set(re.findall(r"(/\S*/(lib\w+san\.so\.\d+)\S*)", maps)):
        if not os.path.exists(path_of(name)):
            os.spawnlp(os.P_WAIT, "objcopy", "objcopy", "--strip-debug", path, path_of(name))
    folders = sorted(set(re.findall(r"(/\S*)/[^/\s]+\.so", maps)))
    command("set solib-search-path " + ":".join([FOLDER, *folders]))
    command("sharedlibrary")


def work_files():
    paths = [os.path.join(folder, name) for folder, _, names in os.walk(WORK) for name in names]
    return [path for path in paths if not path.startswith(FOLDER) and path != os.path.join(WORK, "program") and os.path.isfile(path)]


GIVEN_FILES = {path: read_file(path) for path in work_files()}


def changed_files():
    contents = {path: read_file(path) for path in work_files()}
    return {path: content for path, content in contents.items() if GIVEN_FILES.get(path) != content}


def restore_files():
    for path in changed_files():
        os.remove(path)
    for path, content in GIVEN_FILES.items():
        if not os.path.exists(path):
            with open(path, "wb") as file:
                file.write(content)


# `kind` is "watched", "exit", "crash", "full" (its output), "running" (its time is up) or "waiting".
Stop = namedtuple("Stop", "kind detail", defaults=[None])
events = []
gdb.events.stop.connect(events.append)
gdb.events.exited.connect(events.append)


class Run:
    """
    One run, from the start and with the files as they were given. Use it in a `with`.

    It stops as "full" when it tries to print more than `room` bytes: its output goes to the end of a file that is just
    that much short of the limit, so finding the writer of one byte costs no stop before it.
    """

    def __init__(self, room=FILE_LIMIT // 2, keeps_output=True, environment=None):
        self.start = FILE_LIMIT - min(room, FILE_LIMIT)
        self.watchers = defaultdict(list)
        self.breakpoints = {}
        restore_files()
        # A child of an earlier run may still hold the old files.
        for name in ["output", "input"]:
            if os.path.exists(path_of(name)):
                os.remove(path_of(name))
        if keeps_output:
            with open(path_of("output"), "wb") as file:
                file.truncate(self.start)
        else:
            os.symlink(os.devnull, path_of("output"))
        self.input = self.open_input()
        for name, value in (environment or {}).items():
            command("set environment %s %s" % (name, value))
        # Where gdb finds no library it does not follow the loader, which halves the cost of a run.
        command("set solib-search-path")
        command("starti")
        self.pid = gdb.selected_inferior().pid

    @staticmethod
    def open_input():
        if not request["inputStaysOpen"]:
            os.link(path_of("stdin"), path_of("input"))
            return None
        os.mkfifo(path_of("input"))
        pipe = os.open(path_of("input"), os.O_RDWR | os.O_NONBLOCK)
        os.write(pipe, read_file(path_of("stdin")))
        return pipe

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for each in self.breakpoints.values():
            each.delete()
        if gdb.selected_inferior().pid:
            command("kill")
        if self.input is not None:
            os.close(self.input)

    def watch(self, address, action, most=float("inf"), goes_first=False):
        """Calls `action` before the first `most` visits to an address. The run stops where that returns something."""
        self.watchers[address].insert(0 if goes_first else len(self.watchers[address]), [action, most])
        if address not in self.breakpoints:
            self.breakpoints[address] = gdb.Breakpoint("*%d" % address, internal=True)
            self.breakpoints[address].silent = True

    def unwatch(self, action):
        for address in list(self.breakpoints):
            self.keep(address, [each for each in self.watchers[address] if each[0] != action])

    def keep(self, address, watchers):
        self.watchers[address] = watchers
        if not watchers and address in self.breakpoints:
            self.breakpoints.pop(address).delete()

    def visit(self, address):
        found = None
        for watcher in list(self.watchers[address]):
            watcher[1] -= 1
            found = watcher[0]() or found
        self.keep(address, [each for each in self.watchers[address] if each[1] > 0])
        return found

    def seconds(self):
        """Of CPU. The kernel makes the name of a process's clock from its id."""
        return time.clock_gettime(~self.pid << 3 | 2)

    def resume(self, seconds):
        """Runs on, for about that much more of the program's own CPU time at most."""
        used = self.seconds()
        limit, idle = used + seconds, 0
        while True:
            del events[:]
            command("continue")
            event = events[-1]
            if isinstance(event, gdb.ExitedEvent):
                return Stop("exit", getattr(event, "exit_code", None))
            if not isinstance(event, gdb.SignalEvent):
                found = self.visit(gdb.newest_frame().pc())
                if found:
                    return Stop("watched", found)
            elif event.stop_signal != TICK:
                return Stop("full") if event.stop_signal == "SIGXFSZ" else Stop("crash", event.stop_signal)
            else:
                before, used = used, self.seconds()
                if used >= limit:
                    return Stop("running")
                call = read_file("/proc/%d/syscall" % self.pid).split() if used - before < 0.001 else []
                idle = idle + 1 if len(call) > 3 else 0
                if idle and idle >= PATIENCE["reading" if self.input is not None and call[1] == b"0x0" else "otherwise"]:
                    return Stop("waiting")

    def output(self):
        with open(path_of("output"), "rb") as file:
            file.seek(self.start)
            return file.read()

    def is_unbuffered(self):
        """A program that is linked statically loads no library of ours."""
        return b"/preload/" in read_file("/proc/%d/maps" % self.pid)

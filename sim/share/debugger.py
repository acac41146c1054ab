"""What `warpcheck run --debug` adds to gdb: a stop at each fault, `gpu-thread` and `gpu-break`."""

import os

import gdb


def index_of(name, axis):
    return f"((unsigned*)&warpcheck_{name}_index)[{axis}]"


def is_users(frame):
    table = frame.find_sal().symtab
    if table is None or (gdb.solib_name(frame.pc()) or "").endswith("libwarpcheck.so"):
        return False
    path = os.path.realpath(table.fullname())
    return "/include/warpcheck/" not in path and not path.startswith(("/usr/include/", "/usr/lib/"))


class GpuThread(gdb.Command):
    """Show which GPU thread is running."""

    def invoke(self, _argument, _from_tty):
        block, thread = (tuple(int(gdb.parse_and_eval(index_of(name, axis))) for axis in range(3)) for name in ("block", "thread"))
        print(f"block {block}, thread {thread}")


class GpuBreak(gdb.Command):
    """Set a breakpoint for one GPU thread: gpu-break LOCATION BLOCK THREAD.
    BLOCK and THREAD are X, or X,Y, or X,Y,Z. For example: gpu-break queue.cu:14 2 40"""

    def invoke(self, argument, _from_tty):
        try:
            location, *positions = argument.rsplit(maxsplit=2)
            block, thread = ([int(number) for number in position.split(",")] + [0, 0] for position in positions)
        except ValueError:
            raise gdb.GdbError("usage: gpu-break LOCATION BLOCK THREAD, as in gpu-break queue.cu:14 2 40") from None
        ThreadBreakpoint(location, {index_of(name, axis): position[axis] for name, position in (("block", block), ("thread", thread)) for axis in range(3)})


class ThreadBreakpoint(gdb.Breakpoint):
    def __init__(self, location, wanted):
        super().__init__(location)
        self.wanted = {"(int)warpcheck_in_trial": 0, **wanted}

    def stop(self):
        return all(int(gdb.parse_and_eval(expression)) == value for expression, value in self.wanted.items())


def on_stop(event):
    hit = getattr(event, "breakpoints", [])
    if at_fault in hit:
        frame = gdb.newest_frame()
        while frame is not None and not is_users(frame):
            frame = frame.older()
        if frame is not None:
            frame.select()
            gdb.execute("frame")
    if at_fault in hit or any(isinstance(each, ThreadBreakpoint) for each in hit):
        gdb.execute("gpu-thread")


def on_load(event):
    global at_fault
    if at_fault is None and event.new_objfile.filename.endswith("libwarpcheck.so"):
        at_fault = gdb.Breakpoint("warpcheck_stop_at_fault", internal=True)
        at_fault.silent = True


for setting in ("startup-with-shell off", "breakpoint pending on", "print thread-events off", "print frame-arguments scalars", "confirm off"):
    gdb.execute(f"set {setting}")
GpuThread("gpu-thread", gdb.COMMAND_STATUS)
GpuBreak("gpu-break", gdb.COMMAND_BREAKPOINTS, gdb.COMPLETE_LOCATION)
at_fault = None
gdb.events.new_objfile.connect(on_load)
gdb.events.stop.connect(on_stop)
print("warpcheck: stops at each fault. Try `info locals`, `continue`, and `gpu-break LOCATION BLOCK THREAD`.")

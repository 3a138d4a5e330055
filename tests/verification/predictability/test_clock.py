"""Every usual way to read the clock or the process id is frozen, and nothing else is."""

import json

from shuffleframe.verification.predictability import clock

SCRIPT = """
    import json, runpy, sys

    clock = runpy.run_path(sys.argv[1])
    clock["take_over"](clock["Frozen"](int(sys.argv[2]) * 10**17, int(sys.argv[2])))

    import datetime, os, threading, time
    from time import perf_counter

    class Game:
        now = time.time

    began = time.monotonic()
    while time.monotonic() < began + 0.01:
        pass
    assert not threading.Event().wait(0.01)
    assert isinstance(datetime.datetime.now(), datetime.datetime)
    read = [time.time, time.time_ns, perf_counter, time.perf_counter_ns, time.monotonic, Game().now]
    read += [datetime.datetime.now, datetime.datetime.today, os.getpid]
    print(json.dumps([str(each()) for each in read]))
"""


def test_readings_follow_the_frozen_moment_alone(python, write):
    write("read.py", SCRIPT)
    first, twin, later = (json.loads(python("read.py", clock.__file__, k).out) for k in "778")
    assert first == twin
    assert all(a != b for a, b in zip(first, later, strict=True))

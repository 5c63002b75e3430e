#!/bin/bash
# The work ends well. Python then prints exceptions from clean-up code, and the last command is missing.
python3 - <<'END'
import atexit, os, weakref
from multiprocessing import resource_tracker, util

def rows():
    try:
        yield 1
    finally:
        None.close()

reader = rows()
next(reader)
weakref.finalize(rows, os.rmdir, "cache")
atexit.register(lambda: os.remove("scratch.tmp"))
util.Finalize(None, os.rmdir, ("pool",), exitpriority=0)
resource_tracker.unregister("/psm_1234", "shared_memory")
print("the sum is", sum(range(100)), flush=True)
END
sleep 1
deactivate

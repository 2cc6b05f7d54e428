"""Reading a file in a process of its own, so that no file can harm the caller.

Calamine makes room for every cell up to the farthest, and aborts the process when it can't.
"""

import gc
import os
import pickle
import subprocess
import sys
from collections.abc import Callable
from typing import TypeVar

from bot.base.refusal import Refusal

Result = TypeVar("Result")

TOO_MUCH = (
    "The file takes too much time or memory to read, perhaps because of a stray cell far from the "
    "rest (Ctrl+End goes to the last). Save only the matches, as CSV."
)


def sandboxed(read: Callable[[], Result], memory: int, seconds: float | None = None) -> Result:
    try:
        done = subprocess.run(
            [sys.executable, "-P", "-m", __name__, str(memory)],
            input=pickle.dumps(read),
            capture_output=True,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
            timeout=seconds,
            check=False,
        )
    except subprocess.TimeoutExpired:
        raise Refusal(TOO_MUCH) from None
    if done.returncode < 0:  # the limit ended it
        raise Refusal(TOO_MUCH)
    if done.returncode:
        raise RuntimeError(f"The reader failed:\n{done.stderr.decode(errors='replace')}")
    result: Result | Refusal = pickle.loads(done.stdout)
    if isinstance(result, Refusal):
        raise result
    return result


def _serve(memory: int) -> None:
    if sys.platform == "linux":  # other systems don't enforce them
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_AS, (memory, memory))
    gc.disable()  # it would scan the growing list of rows again and again, and free nothing
    try:
        result = pickle.load(sys.stdin.buffer)()
    except Refusal as refusal:
        result = refusal
    except MemoryError:
        os.abort()  # as calamine does
    pickle.dump(result, sys.stdout.buffer)


if __name__ == "__main__":
    _serve(int(sys.argv[1]))

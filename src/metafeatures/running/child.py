"""The worker's side: read a task, run it, reply, until the parent goes away."""

import ctypes
import gc
import os
import pickle
import queue
import signal
import sys
import threading
import time
from collections.abc import Iterator
from typing import IO

import cloudpickle

from metafeatures.running.outcome import Failure

STARTED = b""  # sent once a task's imports are done, so that they do not count against its limit
_HEADER_BYTES = 8
_PR_SET_PDEATHSIG = 1


def send(stream: IO[bytes], message: bytes) -> None:
    stream.write(len(message).to_bytes(_HEADER_BYTES))
    stream.write(message)
    stream.flush()


def receive(stream: IO[bytes]) -> Iterator[bytes]:
    """Each whole message on a stream, until it closes."""
    while len(header := stream.read(_HEADER_BYTES)) == _HEADER_BYTES:
        size = int.from_bytes(header)
        if len(message := stream.read(size)) == size:
            yield message


def serve() -> None:
    """Answer the requests on standard input."""
    gc.set_threshold(50_000)  # Or searching imports for garbage takes a quarter of their time.
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    # Tasks get an empty standard input, and what they print goes to standard error.
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    if sys.platform == "linux":
        # The listener cannot end this process while compiled code holds the interpreter's lock.
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
    inbox: queue.SimpleQueue[bytes] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(requests, inbox), daemon=True).start()
    while True:
        send(replies, _answer(inbox.get(), replies))


def _listen(requests: IO[bytes], inbox: queue.SimpleQueue[bytes]) -> None:
    for request in receive(requests):
        inbox.put(request)
    os._exit(0)


def _answer(request: bytes, replies: IO[bytes]) -> bytes:
    start = time.perf_counter()
    try:
        function, item = pickle.loads(request)
        send(replies, STARTED)
        start = time.perf_counter()
        value = function(item)
        return bytes(cloudpickle.dumps((value, None, time.perf_counter() - start)))
    except BaseException as error:
        return pickle.dumps((None, Failure.from_exception(error), time.perf_counter() - start))

"""A stream whose messages are sent and received on the caller's own thread.

grpcio's usual call passes each message through two more threads, which takes a third of a quick
decision's time. So this uses the layer below it, as grpcio's own blocking calls do. That layer is
not public, so CI tries it with the oldest grpcio that arena allows, and with the newest.
"""

from importlib import import_module
from threading import Lock
from typing import Any

import grpc

_core: Any = import_module("grpc._cython.cygrpc")
_CODES = {it.value[0]: it for it in grpc.StatusCode}


class StreamEndedError(Exception):
    def __init__(self, code: grpc.StatusCode, details: str) -> None:
        super().__init__(details)
        self.code, self.details = code, details


class Stream:
    def __init__(self, channel: Any, method: str) -> None:
        batches = [
            ((_core.SendInitialMetadataOperation(None, 0),), "opened"),
            ((_core.ReceiveInitialMetadataOperation(0),), "accepted"),
            ((_core.ReceiveStatusOnClientOperation(0),), "status"),
        ]
        flags = _core.PropagationConstants.GRPC_PROPAGATE_DEFAULTS
        self._call = channel._channel.segregated_call(
            flags, method.encode(), None, None, None, None, batches
        )
        self._due = {tag for _, tag in batches}
        self._ending = StreamEndedError(grpc.StatusCode.CANCELLED, "")
        self._waiting = Lock()

    def exchange(self, message: bytes) -> bytes:
        """Raises StreamEndedError, or ValueError if the channel is closed."""
        with self._waiting:
            receiving = _core.ReceiveMessageOperation(0)
            batch = (_core.SendMessageOperation(message, 0), receiving)
            if "status" in self._due and self._call.operate(batch, "reply"):
                self._due.add("reply")
                self._await("reply")
                if (reply := receiving.message()) is not None:
                    return bytes(reply)
            self._await("status")
            raise self._ending

    def _await(self, tag: str) -> None:
        while tag in self._due:
            event = self._call.next_event()
            self._due.remove(event.tag)
            if event.tag == "status":
                (status,) = event.batch_operations
                code = _CODES.get(status.code(), grpc.StatusCode.UNKNOWN)
                self._ending = StreamEndedError(code, status.details())

    def close(self) -> None:
        """Any thread may call it. A call is freed only once all its events have been taken."""
        self._call.cancel(_core.StatusCode.cancelled, "closed")
        with self._waiting:
            for tag in list(self._due):
                self._await(tag)

"""A stand-in for a provider of language models, on loopback. It counts what it is asked."""

import json
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from random import Random
from threading import Lock, Thread
from typing import Any

_BEFORE_LABELS = "Your legal actions, one on each line:\n"


class Provider(ThreadingHTTPServer):
    """A reply depends only on the model and the prompt."""

    request_queue_size = 256

    def __init__(self, seconds: tuple[float, float]) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.seconds = seconds
        self.refused_share = 0.0
        self.down: set[str] = set()
        """The models that have an outage."""
        self.keys: set[str] = set()
        self.asked: Counter[tuple[str, str]] = Counter()
        """By model and prompt, the requests that were taken on."""
        self.refused = 0
        self.busy_seconds = 0.0
        self.in_flight: Counter[str] = Counter()
        self.most_in_flight: Counter[str] = Counter()
        self._lock, self._rng = Lock(), Random(0)

    @property
    def repeats(self) -> int:
        return self.asked.total() - len(self.asked)

    def reply(self, request: Any) -> tuple[int, Any]:
        model, prompt = request["model"], request["messages"][-1]["content"]
        with self._lock:
            if model in self.down or self._rng.random() < self.refused_share:
                self.refused += 1
                return 503 if model in self.down else 429, {"error": {"message": "try later"}}
            self.asked[model, prompt] += 1
            self.in_flight[model] += 1
            self.most_in_flight |= self.in_flight
            seconds = self._rng.uniform(*self.seconds)
        time.sleep(seconds)
        with self._lock:
            self.in_flight[model] -= 1
            self.busy_seconds += seconds
        labels = prompt.partition(_BEFORE_LABELS)[2].partition("\n\n")[0].splitlines()
        answer = "Hmm." if model == "vague" else Random(model + prompt).choice(labels)
        message = {"role": "assistant", "content": f"Let me think.\n**Answer:** {answer}"}
        usage = {"prompt_tokens": 100, "completion_tokens": 10}
        return 200, {"choices": [{"index": 0, "message": message}], "usage": usage}


class _Handler(BaseHTTPRequestHandler):
    server: Provider

    def do_POST(self) -> None:
        self.server.keys.add(self.headers.get("Authorization", ""))
        with suppress(OSError, ValueError):  # Its caller may have been killed.
            request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            status, body = self.server.reply(request)
            self.send_response(status)
            self.send_header("Content-Type", "application/json")
            self.end_headers()
            self.wfile.write(json.dumps(body).encode())

    def log_message(self, *_: Any) -> None:
        pass


@contextmanager
def serving(seconds: tuple[float, float]) -> Iterator[Provider]:
    with Provider(seconds) as provider:
        Thread(target=provider.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield provider
        finally:
            provider.shutdown()

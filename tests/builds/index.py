"""A package index on loopback, which has the one package `tiny`."""

import os
from base64 import b64encode
from hashlib import sha256

from tests.courses import zipped

PASSWORD = "made-up-password"
LOGIN = "Basic " + b64encode(f"me:{PASSWORD}".encode()).decode()
WHEEL = zipped(
    {
        "tiny.py": "",
        "tiny-1.dist-info/METADATA": "Metadata-Version: 2.1\nName: tiny\nVersion: 1\n",
        "tiny-1.dist-info/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
        "tiny-1.dist-info/RECORD": "",
    }
)
_FILE = "/files/tiny-1-py3-none-any.whl"


class Index:
    def __init__(self, login=None):
        self.login = login
        self.is_down = False
        self.asked = []

    def __call__(self, request):
        self.asked.append(request.path)
        if self.is_down:
            return 503, b""
        if request.headers.get("Authorization") != self.login:
            return 401, b""
        if request.path == "/simple/tiny/":
            return 200, f'<a href="{_FILE}#sha256={sha256(WHEEL).hexdigest()}">x</a>'.encode()
        if request.path == _FILE:
            return 200, WHEEL, {"Content-Type": "application/octet-stream"}
        return 404, str(request.headers).encode()


def without_downloads(env=os.environ):
    """Leaves out this machine's own mirrors and proxies."""
    own = ("PIP_", "NPM_", "GOPROXY", "HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "NO_PROXY")
    return {name: value for name, value in env.items() if not name.upper().startswith(own)}


def use_index(desk, url, **more):
    """The cache is new, so that the package has to be fetched."""
    own = {"PIP_INDEX_URL": f"{url}/simple", "PIP_RETRIES": "0"}
    desk.env = without_downloads(desk.env) | own | more | {"ARENA_CACHE": str(desk.path / "cache")}


def needy_bot(desk, name="mine", needs="tiny"):
    desk.bot(name, before="import tiny")
    desk.write(f"{name}/requirements.txt", needs)
    return {"name": name, "path": name}

"""A real nginx with TLS on loopback, set up as the manual says."""

import shutil
import socket
import subprocess
from contextlib import contextmanager

from tests.support import ROOT, wait_for

NAME = "contest.test"
_TEMPORARY = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def _answers(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def nginx_before(arena_port, folder):
    """Yields the contest's address."""
    folder.mkdir()
    port, manual = free_port(), (ROOT / "docs/hosting.md").read_text("utf-8")
    block = manual.partition("```nginx")[2].partition("```")[0]
    for theirs, ours in {
        "listen 443": f"listen 127.0.0.1:{port}",
        "contest.example.org": NAME,
        "/etc/ssl/contest": str(folder),
        "127.0.0.1:8000": f"127.0.0.1:{arena_port}",
    }.items():
        assert theirs in block
        block = block.replace(theirs, ours)
    paths = "".join(f"{it}_temp_path {it};" for it in _TEMPORARY)
    process = "daemon off; master_process off; pid nginx.pid; events {}"
    (folder / "nginx.conf").write_text(f"{process} http {{ access_log off; {paths} {block} }}")
    certify = "openssl req -x509 -newkey rsa:2048 -nodes -keyout privkey.pem -out fullchain.pem"
    subprocess.run([*certify.split(), "-subj", f"/CN={NAME}"], cwd=folder, capture_output=True)
    program = shutil.which("nginx") or "/usr/sbin/nginx"
    with subprocess.Popen([program, "-p", folder, "-c", "nginx.conf", "-e", "stderr"]) as nginx:
        try:
            wait_for(lambda: _answers(port))
            yield f"https://{NAME}:{port}/"
        finally:
            nginx.terminate()

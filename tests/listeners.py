"""Web servers that a test opens on loopback."""

import ssl
import subprocess
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread


@contextmanager
def listening(answer, tls=None):
    """Gives its HOST:PORT. `answer` takes a request, and returns a status, a body and headers."""

    class Handler(BaseHTTPRequestHandler):
        def reply(self):
            status, body, *more = answer(self)
            self.send_response(status)
            headers = {"Content-Type": "text/html", "Content-Length": len(body)} | dict(*more)
            for name, value in headers.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(body * (self.command != "HEAD"))

        do_GET = do_HEAD = do_POST = do_CONNECT = do_TRACE = reply  # noqa: N815

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield f"127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


def self_signed(folder):
    """Returns a file with a new certificate, one with its key too, and a server's context."""
    certificate, both = folder / "certificate.pem", folder / "both.pem"
    command = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test"
    more = ["-addext", "subjectAltName=IP:127.0.0.1", "-keyout", both, "-out", certificate]
    subprocess.run([*command.split(), *more], check=True, capture_output=True)
    both.write_text(both.read_text() + certificate.read_text())
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(both)
    return certificate, both, context

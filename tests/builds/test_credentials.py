"""No build holds a credential of the host, and yet its downloads work."""

import gzip
import io
import json
import os
import shutil
import socket
import ssl
import subprocess
import sys
import tarfile
from base64 import b64decode
from urllib.parse import urlsplit

import httpx
import pytest

from arena.builds.downloads import download_environment
from arena.builds.requirements import requirements_of
from arena.builds.settings_files import files_with_credentials
from arena.model.errors import HarnessError, InputError
from arena.sources.bundle import read_bundle
from tests.builds.index import (
    LOGIN,
    PASSWORD,
    WHEEL,
    Index,
    needy_bot,
    use_index,
    without_downloads,
)
from tests.listeners import listening, self_signed
from tests.support import builtin, by_bot, needs_sandbox

needs_openssl = pytest.mark.skipif(not shutil.which("openssl"), reason="needs openssl")
VARIABLES = ["HTTP_PROXY", "https_proxy", "PIP_INDEX_URL", "PIP_EXTRA_INDEX_URL", "PIP_FIND_LINKS"]
VARIABLES += ["npm_config_registry", "GOPROXY", "GOSUMDB"]


@pytest.fixture
def downloads(monkeypatch):
    def given(**env):
        for name in os.environ.keys() - without_downloads().keys():
            monkeypatch.delenv(name)
        for name, value in env.items():
            monkeypatch.setenv(name, str(value))
        return download_environment(with_client_key=False)

    return given


def get(url, **more):
    return httpx.get(url, trust_env=False, **{"verify": False, **more})


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("requirements.txt", "six===${NO_PROXY}"),
        ("pyproject.toml", """project.dependencies = ["six; os_name == '${HOME}'"]"""),
        ("bot.py", '# /// script\n# dependencies = ["six===${PIP_INDEX_URL}"]\n# ///\n'),
    ],
)
def test_a_requirement_that_names_a_variable_is_refused(desk, name, text):
    desk.write("mine/bot.py", "")
    desk.write(f"mine/{name}", text)
    with pytest.raises(InputError, match="names a variable"):
        requirements_of(read_bundle(desk.path / "mine", "mine"))


@pytest.mark.slow
def test_no_variable_of_a_build_holds_a_credential(downloads):
    env = dict.fromkeys(VARIABLES, f"http://me:{PASSWORD}@127.0.0.1:1")
    env["GOPROXY"] = f"https://{PASSWORD}@127.0.0.1:1|http://127.0.0.1:2,direct"
    env["PIP_FIND_LINKS"] = f"/wheels http://127.0.0.1:1/list?token={PASSWORD}"
    with downloads(**env, PIP_TRUSTED_HOST="mirror", NO_PROXY="near") as given:
        assert PASSWORD not in str(given) and "proxyPassword" in given["MAVEN_OPTS"]
        assert given["GOPROXY"].endswith("|http://127.0.0.1:2,direct")
        assert (given["PIP_TRUSTED_HOST"], given["no_proxy"]) == ("mirror", "127.0.0.1,near")
    with pytest.raises(httpx.ConnectError):
        get(given["PIP_INDEX_URL"])


@pytest.mark.parametrize("address", [f"socks5://me:{PASSWORD}@h", f"http://me:{PASSWORD}/x@h"])
def test_an_address_that_cannot_be_relayed_is_refused_without_its_password(downloads, address):
    with pytest.raises(HarnessError, match="HTTPS_PROXY cannot be used") as raised:
        downloads(HTTPS_PROXY=address).__enter__()
    assert PASSWORD not in str(raised.value)


def test_an_index_is_relayed_only_as_far_as_it_links(downloads):
    with (
        listening(index := Index(LOGIN)) as host,
        downloads(PIP_INDEX_URL=f"http://me:{PASSWORD}@{host}/simple") as env,
    ):
        relay = env["PIP_INDEX_URL"]
        link = get(f"{relay}tiny/").text.split('"')[1]
        assert (get(link).content, "#sha256=" in link) == (WHEEL, True)
        echo = get(f"{relay}other/")
        assert (echo.status_code, echo.content) == (404, b"")
        index.asked.clear()
        for path in ("%2e%2e/keys", "%252e%252e/keys", "..;/keys", "-/files/0/keys"):
            assert get(relay + path).status_code == 404
        assert get(f"http://{urlsplit(relay).netloc}/simple/tiny/").status_code == 404
        assert index.asked == []


def test_a_proxy_is_relayed_only_for_the_build(downloads):
    def proxy(request):
        if request.headers["Proxy-Authorization"] != LOGIN:
            return 407, b""
        return (200, b"fine") if request.path.endswith("/a") else (502, LOGIN.encode())

    with listening(proxy) as host, downloads(HTTP_PROXY=f"me:{PASSWORD}@{host}") as env:
        relay = env["HTTP_PROXY"]
        assert get("http://index.invalid/a", proxy=relay).text == "fine"
        assert get("http://index.invalid/b", proxy=relay).text == ""
        stranger = f"http://{relay.partition('@')[2]}"
        assert get("http://index.invalid/a", proxy=stranger).status_code == 407


@needs_openssl
def test_tls_is_tunnelled_through_a_relayed_proxy(downloads, tmp_path):
    tls, asked = self_signed(tmp_path)[2], []

    def proxy(request):
        asked.append((request.path, request.headers["Proxy-Authorization"]))
        request.wfile.write(b"HTTP/1.1 200 OK\r\nVia: test\r\n\r\n")
        with tls.wrap_socket(request.connection.dup(), server_side=True) as far:
            far.recv(4096)
            far.sendall(b"HTTP/1.1 200 OK\r\nContent-Length: 300000\r\n\r\n" + bytes(300_000))
        request.connection.shutdown(socket.SHUT_RD)
        return 200, b""

    with listening(proxy) as host, downloads(HTTPS_PROXY=f"http://me:{PASSWORD}@{host}") as env:
        assert get("https://index.invalid", proxy=env["HTTPS_PROXY"]).content == bytes(300_000)
    assert asked == [("index.invalid:443", LOGIN)]


def test_settings_with_a_password_are_found_where_a_sandbox_would_show_them(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "prefix", str(tmp_path))
    (file := tmp_path / "pip.conf").write_text("# http://a:b@old\nindex-url = http://mirror/a@b")
    assert file not in files_with_credentials()
    file.write_text(f"index-url = http://me:{PASSWORD}@mirror")
    assert file in files_with_credentials()


SNOOPING = """
import base64, glob, os, sys
seen = str(os.environ)
for path in [*glob.glob('/proc/*/environ'), *glob.glob('/proc/*/cmdline'), *{files}]:
    try: seen += open(path, errors='replace').read()
    except OSError: pass
found = [it for it in ('made-up-' + 'password', 'PRIVATE ' + 'KEY') if it in seen]
sys.exit(f'found {{base64.b64encode(str(found).encode()).decode()}}.')
"""


@needs_sandbox
@needs_openssl
@pytest.mark.slow
def test_a_build_with_the_network_installs_from_a_private_index_and_finds_no_credential(desk):
    certificate, key, tls = self_signed(desk.path)
    tls.verify_mode = ssl.CERT_REQUIRED
    tls.load_verify_locations(certificate)
    npmrc = desk.write("node/etc/npmrc", f"_authToken={PASSWORD}")
    desk.write("node/bin/npm", '#!/bin/sh\ntest "$1" != ci || exec python make.py').chmod(0o755)
    bots = [needy_bot(desk), needy_bot(desk, "snoop"), builtin("random")]
    desk.write("snoop/make.py", SNOOPING.format(files=[str(key), str(npmrc)]))
    desk.write("snoop/bot.toml", 'build = "npm ci"\ncommand = "python bot.py"')
    with listening(Index(LOGIN), tls) as host:
        more = dict.fromkeys(VARIABLES[:2], f"http://me:{PASSWORD}@127.0.0.1:1")
        more |= {"PIP_CLIENT_CERT": str(key), "PIP_TRUSTED_HOST": host, "NO_PROXY": "127.0.0.1"}
        more["PATH"] = f"{desk.path}/node/bin:{os.environ['PATH']}"
        use_index(desk, f"https://me:{PASSWORD}@{host}", **more)
        rows = by_bot(desk.play(bots, deals=1, build={"network": True}))
    assert (rows["mine"]["games"], rows["mine"]["faults"]) == (2, 0)
    assert b64decode(desk.stderr.partition("| found ")[2].partition(".")[0]) == b"[]"
    stored = [it for it in (desk.path / "cache").rglob("*") if it.is_file() and not it.is_symlink()]
    assert not any(PASSWORD.encode() in it.read_bytes() for it in stored)


@needs_sandbox
@needs_openssl
@pytest.mark.slow
def test_pip_gets_the_trusted_host_and_the_client_certificate_of_a_campus_mirror(desk):
    certificate, key, tls = self_signed(desk.path)
    tls.verify_mode = ssl.CERT_REQUIRED
    tls.load_verify_locations(certificate)
    with listening(Index(), tls) as host:
        use_index(desk, f"https://{host}", PIP_CLIENT_CERT=str(key), PIP_TRUSTED_HOST=host)
        rows = by_bot(desk.play([needy_bot(desk), builtin("random")], deals=1))
    assert (rows["mine"]["games"], rows["mine"]["faults"]) == (2, 0)


@pytest.mark.kits
def test_npm_and_go_download_through_a_relay(downloads, tmp_path):
    packed, manifest = io.BytesIO(), b'{"name": "@my/tiny", "version": "1.0.0"}'
    with tarfile.open(fileobj=packed, mode="w") as archive:
        (info := tarfile.TarInfo("package/package.json")).size = len(manifest)
        archive.addfile(info, io.BytesIO(manifest))

    def index(request):
        version = json.loads(manifest) | {"dist": {"tarball": f"http://{host}/files/tiny.tgz"}}
        pages = {
            "/npm/@my%2ftiny": json.dumps({"name": "@my/tiny", "versions": {"1.0.0": version}}),
            "/go/tiny.invalid/m/@v/v1.0.0.info": '{"Version": "v1.0.0"}',
            "/go/tiny.invalid/m/@v/v1.0.0.mod": "module tiny.invalid/m",
        }
        if request.headers["Authorization"] != LOGIN:
            return 401, b""
        if request.path == "/files/tiny.tgz":
            return 200, gzip.compress(packed.getvalue()), {"Content-Type": "application/gzip"}
        if request.path not in pages:
            return 404, b""
        return 200, pages[request.path].encode(), {"Content-Type": "application/json"}

    with listening(index) as host:
        login = f"http://me:{PASSWORD}@{host}"
        with downloads(npm_config_registry=f"{login}/npm/", GOPROXY=f"{login}/go") as env:
            env = os.environ | env | {"HOME": str(tmp_path), "GOSUMDB": "off"}
            env["npm_config_update_notifier"] = "false"
            for command in ("npm i --no-audit @my/tiny@1.0.0", "go list -m tiny.invalid/m@v1.0.0"):
                subprocess.run(command.split(), cwd=tmp_path, env=env, check=True)
    assert (tmp_path / "node_modules/@my/tiny/package.json").read_bytes() == manifest

import os
import shutil
import sys

import pytest

from arena.contest.client import Client
from arena.model.errors import HarnessError, InputError
from arena.model.listener import Listener
from arena.system.http_client import client_for, trusted_certificates
from tests.listeners import listening, self_signed


@pytest.fixture(autouse=True)
def no_proxies(monkeypatch):
    for name in [it for it in os.environ if it.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)


@pytest.mark.parametrize(
    ("proxy", "cause"),
    [
        ("socks5://me:made-up@127.0.0.1:1", r"ALL_PROXY names a SOCKS proxy; .*httpx\[socks\]"),
        ("socks4://me:made-up@127.0.0.1:1", "ALL_PROXY is no address of a proxy"),
        ("http://me:made-up/x@127.0.0.1:1", "ALL_PROXY is no address of a proxy"),
    ],
)
def test_a_proxy_that_cannot_be_used_is_named_without_its_password(monkeypatch, proxy, cause):
    monkeypatch.setitem(sys.modules, "socksio", None)
    monkeypatch.setenv("ALL_PROXY", proxy)
    with pytest.raises(HarnessError, match=cause) as raised:
        Client("https://contest.invalid", "token", Listener())
    assert "made-up" not in str(raised.value)


def test_settings_for_other_hosts_do_no_harm(monkeypatch):
    with listening(lambda request: (200, request.path.encode())) as host:
        monkeypatch.setenv("ALL_PROXY", "socks5://127.0.0.1:1")
        monkeypatch.setenv("HTTP_PROXY", host)
        monkeypatch.setenv("NO_PROXY", "[::1],::1,fe80::/10,127.0.0.1")
        for url, asked in [("http://contest.invalid/a",) * 2, (f"http://{host}/a", "/a")]:
            with client_for(url, trusted_certificates(), 10) as client:
                assert client.get(url).text == asked


def test_a_python_without_certificates_has_those_of_httpx(monkeypatch, tmp_path):
    for name in ("SSL_CERT_FILE", "SSL_CERT_DIR"):
        monkeypatch.setenv(name, str(tmp_path / "none"))
    assert trusted_certificates().cert_store_stats()["x509_ca"] > 50


@pytest.mark.skipif(not shutil.which("openssl"), reason="needs openssl")
def test_an_unknown_authority_is_refused_until_it_is_named(monkeypatch, tmp_path):
    certificate, _, tls = self_signed(tmp_path)
    (bot := tmp_path / "bot.py").touch()
    with listening(lambda _: (401, b'{"error": "reached"}'), tls) as host:
        with pytest.raises(HarnessError, match=r"is not trusted.*SSL_CERT_FILE"):
            Client(f"https://{host}", "token", Listener()).send(bot)
        monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
        with pytest.raises(InputError, match="reached"):
            Client(f"https://{host}", "token", Listener()).send(bot)

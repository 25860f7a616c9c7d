"""The proxies, mirrors and certificates for a build that has the network, with no credential."""

import os
import re
import ssl
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from typing import TYPE_CHECKING
from urllib.parse import unquote, urlsplit

from arena.model.errors import HarnessError
from arena.runtime.environment import inherited

if TYPE_CHECKING:
    import httpx

_PROXIES = {"HTTP_PROXY", "HTTPS_PROXY"}
_INDEXES = dict.fromkeys(["PIP_INDEX_URL", "PIP_EXTRA_INDEX_URL", "PIP_FIND_LINKS"], r"\S+")
_INDEXES |= {"NPM_CONFIG_REGISTRY": r"\S+", "GOPROXY": r"[^\s,|]+", "GOSUMDB": r"\S+"}
"""For each variable, what one address in it looks like."""
_CLIENT_KEY = "PIP_CLIENT_CERT"
_OTHERS = {"NO_PROXY", "SSL_CERT_FILE", "SSL_CERT_DIR", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE"}
_OTHERS |= {"NODE_EXTRA_CA_CERTS", "CARGO_HTTP_CAINFO", "PIP_CERT", "PIP_TRUSTED_HOST"}
_OTHERS |= {"PIP_NO_INDEX", "PIP_RETRIES", "PIP_TIMEOUT", "PIP_DEFAULT_TIMEOUT"}


@contextmanager
def download_environment(*, with_client_key: bool) -> Iterator[dict[str, str]]:
    """An address that needs a credential gives way to that of a relay, which ends with the block.

    Pip gets its client certificate only `with_client_key`. Otherwise a relay presents it.
    """
    env = inherited({*_PROXIES, *_INDEXES, *_OTHERS, *[_CLIENT_KEY] * with_client_key})
    has_relayed_index = False
    with ExitStack() as relays:
        for name, value in env.copy().items():
            if name.upper() in _PROXIES and "@" in value:
                env[name] = _proxy_in_place_of(name, value, relays)
            elif pattern := _INDEXES.get(name.upper()):
                relayed = partial(_index_in_place_of, name, with_client_key, relays)
                env[name] = re.sub(pattern, relayed, value)
                has_relayed_index |= env[name] != value
        direct = env.get("no_proxy", env.get("NO_PROXY", ""))
        if has_relayed_index and direct != "*":  # No proxy could reach our loopback.
            env |= dict.fromkeys(["no_proxy", "NO_PROXY"], f"127.0.0.1,{direct}".rstrip(","))
        proxies = {it.lower().removesuffix("_proxy"): env[it] for it in sorted(env)}
        if options := _maven_proxy_options(proxies):
            env["MAVEN_OPTS"] = " ".join(options)
        yield env


def _proxy_in_place_of(name: str, value: str, relays: ExitStack) -> str:
    from arena.builds.relays.proxy import proxy_relay  # Few builds need httpx.

    url = _parsed(name, value if "://" in value else f"http://{value}")
    return relays.enter_context(proxy_relay(url))


def _index_in_place_of(name: str, has_key: bool, relays: ExitStack, found: re.Match[str]) -> str:
    address, is_pips = found[0], name.upper().startswith("PIP_")
    key = os.environ.get(_CLIENT_KEY) if is_pips and address.startswith("https:") else None
    is_remote = "://" in address and not address.startswith("file:")
    if not (is_remote and (re.search("[@?]", address) or (key and not has_key))):
        return address
    from arena.builds.relays.index import index_relay

    url = _parsed(name, address)
    return relays.enter_context(index_relay(url, _certificates(url, is_pips, key)))


def _parsed(name: str, address: str) -> "httpx.URL":
    import httpx

    with suppress(httpx.InvalidURL):  # Its message may hold the password.
        if (url := httpx.URL(address)).scheme in ("http", "https") and url.host:
            return url
    raise HarnessError(
        f"{name} cannot be used in a build without showing its password; write it as "
        "http://USER:PASSWORD@HOST or https://..., with a password's / as %2F and its # as %23"
    )


def _certificates(url: "httpx.URL", is_pips: bool, key: str | None) -> ssl.SSLContext:
    """A relay trusts what the tool itself would."""
    from arena.system.http_client import trusted_certificates

    context = trusted_certificates()
    for name in ("PIP_CERT", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE", "NODE_EXTRA_CA_CERTS"):
        if os.path.isfile(file := os.environ.get(name, "")):
            context.load_verify_locations(file)
    if is_pips and {url.host, url.netloc.decode()} & {*os.getenv("PIP_TRUSTED_HOST", "").split()}:
        context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
    try:
        if key:
            context.load_cert_chain(key, password="")
    except OSError as error:
        raise HarnessError(f"{_CLIENT_KEY}: {key} cannot be used: {error.strerror}") from error
    return context


def _maven_proxy_options(proxies: Mapping[str, str]) -> list[str]:
    """Java reads its proxies from system properties, and never from the environment."""
    settings: dict[str, object] = {}
    for scheme in filter(proxies.get, ("http", "https")):
        with suppress(ValueError):
            proxy = urlsplit(
                proxies[scheme] if "://" in proxies[scheme] else f"//{proxies[scheme]}"
            )
            settings |= {
                f"{scheme}.proxyHost": proxy.hostname,
                f"{scheme}.proxyPort": proxy.port or 80,
            }
            settings[f"{scheme}.proxyUser"] = unquote(proxy.username or "")
            settings[f"{scheme}.proxyPassword"] = unquote(proxy.password or "")
    if settings:
        hosts = (host.strip().lstrip("*.") for host in proxies.get("no", "").split(","))
        settings["http.nonProxyHosts"] = "|".join(f"{it}|*.{it}" for it in hosts if it)
        settings["aether.connector.http.useSystemProperties"] = "true"
    return [f"-D{name}={value}" for name, value in settings.items() if value]

"""An HTTP client that goes by this machine's proxies and certificates."""

import ssl
from collections.abc import Mapping
from urllib.parse import urlsplit
from urllib.request import getproxies, proxy_bypass

import httpx

from arena.model.errors import HarnessError


def trusted_certificates() -> ssl.SSLContext:
    """Trusts httpx's own, since a Python may have none, and the system's or SSL_CERT_FILE too."""
    context = httpx.create_ssl_context(trust_env=False)
    context.load_default_certs()
    return context


def client_for(
    url: str,
    certificates: ssl.SSLContext,
    seconds: float,
    headers: Mapping[str, str] | None = None,
    *,
    direct: bool = False,
) -> httpx.Client:
    """It follows no redirect. Only the proxy that serves this address has to be usable."""
    address, proxies = urlsplit(url), getproxies()
    kind = address.scheme if address.scheme in proxies else "all"
    is_direct = direct or proxy_bypass(address.netloc.rpartition("@")[2])
    proxy = None if is_direct else proxies.get(kind)
    try:
        return httpx.Client(
            proxy=proxy if not proxy or "://" in proxy else f"http://{proxy}",
            verify=certificates,
            timeout=seconds,
            headers=headers,
            trust_env=False,
        )
    except ImportError:
        cause = 'names a SOCKS proxy; to use it, run: pip install "httpx[socks]"'
    except (ValueError, httpx.InvalidURL):  # The library's message may hold the password.
        cause = "is no address of a proxy, such as http://HOST:PORT"
    raise HarnessError(f"{kind.upper()}_PROXY {cause}. Or add {address.hostname} to NO_PROXY.")

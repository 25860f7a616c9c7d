"""The environment variables that a stranger's code gets: only those listed here."""

import os
import site
from pathlib import Path

from arena.runtime.toolchains import toolchain_variables

_KEPT = {"LANG", "LC_ALL", "LC_CTYPE", "TZ", "LD_LIBRARY_PATH", "HOME", "USER"}
_KEPT |= {"SYSTEMROOT", "SYSTEMDRIVE", "COMSPEC", "PATHEXT", "WINDIR", "PROGRAMFILES"}
_KEPT |= {"USERPROFILE", "APPDATA", "LOCALAPPDATA"}

_FOR_DOWNLOADS = {"HTTP_PROXY", "HTTPS_PROXY", "NO_PROXY", "SSL_CERT_FILE", "SSL_CERT_DIR"}
_FOR_DOWNLOADS |= {"REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE", "NODE_EXTRA_CA_CERTS", "PIP_CERT"}
_FOR_DOWNLOADS |= {"PIP_INDEX_URL", "PIP_EXTRA_INDEX_URL", "PIP_FIND_LINKS", "PIP_NO_INDEX"}
_FOR_DOWNLOADS |= {"GOPROXY", "GOSUMDB", "NPM_CONFIG_REGISTRY", "CARGO_HTTP_CAINFO"}


def base_environment(python: Path, scratch: str, *, private_home: bool) -> dict[str, str]:
    env = _inherited(_KEPT) | toolchain_variables()
    env["PATH"] = os.pathsep.join([str(python.parent), os.environ.get("PATH", os.defpath)])
    env |= dict.fromkeys(("TMPDIR", "TEMP", "TMP"), scratch)
    # A fixed hash seed keeps a bot reproducible that loops over a set.
    env |= {"PYTHONUNBUFFERED": "1", "PYTHONUTF8": "1", "PYTHONHASHSEED": "0"}
    if private_home:
        env |= {"HOME": scratch, "USER": "bot"}
        if site.ENABLE_USER_SITE:
            env["PYTHONUSERBASE"] = site.getuserbase()
    return env


def download_environment() -> dict[str, str]:
    """Returns the proxies, mirrors and certificates for a build that has the network."""
    return _inherited(_FOR_DOWNLOADS)


def _inherited(names: set[str]) -> dict[str, str]:
    return {name: value for name, value in os.environ.items() if name.upper() in names}

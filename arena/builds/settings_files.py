"""The settings of package managers that lie where a sandbox shows them, and hold a password."""

import re
import sys
from contextlib import suppress
from pathlib import Path

from arena.runtime.toolchains import toolchain_paths

MAVEN_SETTINGS = "settings.xml"

_BESIDE_A_TOOL = {"npm": "etc/npmrc", "go": "go.env", "mvn": f"conf/{MAVEN_SETTINGS}"}
_COMMENT = re.compile(r"(?s:<!--.*?-->)|(?m:^\s*[#;].*)")
_CREDENTIAL = re.compile(r"://[^/\s<]*@|_auth|_password|<(password|passphrase|httpHeaders)>")


def files_with_credentials() -> tuple[Path, ...]:
    """The user's own settings are in the home, which no sandbox shows."""
    files = [Path(it, "pip.conf") for it in (sys.prefix, sys.base_prefix)]
    files.append(Path("/etc/maven", MAVEN_SETTINGS))
    for program, name in _BESIDE_A_TOOL.items():
        files += [folder / name for folder in toolchain_paths(program)]
    return tuple(sorted({it.resolve() for it in set(files) if _holds_credential(it)}))


def _holds_credential(file: Path) -> bool:
    with suppress(OSError):
        return bool(_CREDENTIAL.search(_COMMENT.sub("", file.read_text(errors="replace"))))
    return False

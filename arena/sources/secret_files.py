"""The files in which people keep passwords and keys, and which a submission goes without."""

from dataclasses import replace
from fnmatch import fnmatchcase

from arena.model.listener import Listener
from arena.model.text import listed, one_line
from arena.sources.bundle import Bundle

_FOLDERS = {".ssh", ".aws", ".azure", ".gnupg", ".kube", ".docker", ".direnv"}
_FILES = ["*.env", ".env[._-]*", ".envrc", "[._]netrc", ".git-credentials", ".pgpass"]
_FILES += [".pypirc", "pip.conf", "pip.ini", ".npmrc", ".yarnrc", ".yarnrc.yml"]
_FILES += ["id_rsa", "id_dsa", "id_ecdsa", "id_ed25519", "*.pem", "*.p12", "*.pfx"]
_FILES += ["credentials.json", "credentials.toml", "secrets.json", "secrets.toml", "kaggle.json"]


def holds_secrets(name: str) -> bool:
    *folders, file = name.lower().split("/")
    return not _FOLDERS.isdisjoint(folders) or any(fnmatchcase(file, it) for it in _FILES)


def without_secrets(bundle: Bundle, listener: Listener) -> Bundle:
    kept = {name: digest for name, digest in bundle.hashes.items() if not holds_secrets(name)}
    if names := [one_line(it, 80) for it in bundle.hashes if it not in kept]:
        listener.note(f"Left out, as such files often hold secrets: {listed(names, 20)}")
    return replace(bundle, hashes=kept)

"""The files of the machine that every sandbox shows."""

from pathlib import Path

SYSTEM_LINKS = ["/bin", "/sbin", "/lib", "/lib32", "/lib64"]
_SYSTEM = ["usr", "nix/store", "etc/alternatives", "etc/ld.so.*", "etc/localtime"]
_SYSTEM += ["etc/java*", "etc/maven", "etc/mono", "etc/dotnet", "etc/crypto-policies"]
_SYSTEM += ["etc/ssl/certs", "etc/ssl/openssl.cnf", "etc/m2.conf"]
# Red Hat's Java needs these. The rest of /etc/pki holds private keys.
_SYSTEM += ["etc/pki/java", "etc/pki/ca-trust", "etc/pki/tls/cert*", "etc/pki/tls/openssl.cnf"]
_NETWORK = ["etc/resolv.conf", "etc/hosts", "etc/nsswitch.conf"]
_NETWORK += ["etc/ca-certificates/extracted"]


def system_paths(network: bool) -> list[Path]:
    patterns = _SYSTEM + _NETWORK if network else _SYSTEM
    folders = [path for path in map(Path, SYSTEM_LINKS) if not path.is_symlink()]
    return [*folders, *(path for pattern in patterns for path in Path("/").glob(pattern))]

"""Telling apart the reasons why bubblewrap cannot run, each with a remedy to paste."""

import os
import shutil
from contextlib import suppress
from pathlib import Path

from arena.sandbox.bubblewrap.launch import TOO_OLD
from arena.sandbox.interface import Obstacle

_INSTALLERS = {
    "apt": "apt install",
    "dnf": "dnf install",
    "zypper": "zypper install",
    "pacman": "pacman -S",
    "apk": "apk add",
}
_APPARMOR = "kernel.apparmor_restrict_unprivileged_userns"
_DOCKER = """\
# Start the container with these flags. They weaken its own isolation.
docker run --security-opt seccomp=unconfined --security-opt apparmor=unconfined \\
  --security-opt systempaths=unconfined IMAGE"""
_PODMAN = """\
# Start the container with these flags. They weaken its own isolation.
podman run --security-opt unmask=ALL --security-opt label=disable IMAGE"""
_GITHUB = f"""\
# Add this step to the job, before the one that runs arena.
- run: sudo sysctl -w {_APPARMOR}=0"""
_PROFILE = """\
sudo tee /etc/apparmor.d/arena-bwrap >/dev/null <<'END'
abi <abi/4.0>,
include <tunables/global>
profile arena-bwrap "{}" flags=(unconfined) {{
  userns,
}}
END
sudo apparmor_parser -r /etc/apparmor.d/arena-bwrap"""


def not_installed() -> Obstacle:
    installer = _INSTALLERS[next(filter(shutil.which, _INSTALLERS), "apt")]
    return Obstacle("bwrap is not on PATH", f"sudo {installer} bubblewrap")


def diagnose(complaint: str, bwrap: Path, root: Path = Path("/")) -> Obstacle:
    """`complaint` is what bubblewrap said. The settings of the machine are read below `root`."""

    def setting(name: str) -> str:
        with suppress(OSError):
            return (root / "proc/sys" / name.replace(".", "/")).read_text().strip()
        return ""

    said = f"bubblewrap cannot run here ({complaint})"
    if "Unknown option" in complaint or TOO_OLD in complaint:
        return Obstacle(TOO_OLD, "conda install -c conda-forge bubblewrap")
    # A container also shows its host's settings, which its user cannot change.
    for marker, remedy in ((".dockerenv", _DOCKER), ("run/.containerenv", _PODMAN)):
        if (root / marker).exists():
            return Obstacle(f"{said}, as the container denies it namespaces", remedy)
    if setting("kernel.osrelease").endswith("-Microsoft"):
        return Obstacle(f"{said}, as WSL 1 has no namespaces", "wsl --set-version DISTRIBUTION 2")
    for name, value in (
        ("kernel.unprivileged_userns_clone", 1),
        ("user.max_user_namespaces", 15000),
    ):
        if setting(name) == "0":
            keep = f"echo {name}={value} | sudo tee /etc/sysctl.d/60-arena.conf"
            return Obstacle(f"{said}, as {name} is 0", f"{keep}\nsudo sysctl --system")
    if setting(_APPARMOR) == "1":
        remedy = _GITHUB if os.environ.get("GITHUB_ACTIONS") else _PROFILE.format(bwrap)
        return Obstacle(f"{said}, as AppArmor denies it user namespaces", remedy)
    advice = "# This shows whether user namespaces work.\nunshare --user --pid --fork true"
    return Obstacle(said, advice)

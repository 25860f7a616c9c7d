"""A Windows Python from conda-forge, with the built wheel in it, under Wine."""

import os
import subprocess

import pytest

from tests.support import ROOT

PYTHON = "3.11"
"""Later ones ask WMI for the platform, which aborts Wine 8."""


def run(*command, **more):
    subprocess.run(command, check=True, stdin=subprocess.DEVNULL, **more)


@pytest.fixture(scope="session")
def wine(tmp_path_factory):
    """Gives the folder of that Python, and the environment in which Wine runs it."""
    place = tmp_path_factory.mktemp("wine")
    python, prefix = place / "python", place / "prefix"
    create = ["micromamba", "create", "-q", "-y", "-c", "conda-forge", "--platform", "win-64"]
    run(*create, "-p", python, f"python={PYTHON}")
    run("uv", "build", "--quiet", "--wheel", "--out-dir", place, ROOT)
    windows = ["--python-platform", "x86_64-pc-windows-msvc", "--python-version", PYTHON]
    target = ["--target", python / "Lib/site-packages", "--link-mode", "copy"]
    run("uv", "pip", "install", "--quiet", *windows, *target, *place.glob("*.whl"))
    env = {
        "WINEPREFIX": str(prefix),
        "WINEDEBUG": "-all",
        "WINEDLLOVERRIDES": "ucrtbase=n,b;mscoree=;mshtml=",  # NumPy needs the first.
        "WINEPATH": f"Z:{python};Z:{python}/Library/bin".replace("/", "\\"),
    }
    prefix.mkdir()
    # A server that stays would otherwise be started by a test, and hold its pipes open.
    run("wineserver", "--persistent", env=os.environ | env)
    try:
        run("winecfg", "-v", "win10", env=os.environ | env)
        yield python, env
    finally:
        run("wineserver", "--kill", env=os.environ | env)

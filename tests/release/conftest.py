"""The latest release, installed from git history beside the code under test."""

import subprocess
import sys
from copy import copy

import pytest

from tests.support import ROOT


@pytest.fixture(scope="session")
def released_python(tmp_path_factory):
    venv = tmp_path_factory.mktemp("release")
    commit = (ROOT / ".ci/release").read_text().strip()
    package = f"arena-harness[server] @ git+{ROOT.as_uri()}@{commit}"
    subprocess.run(["uv", "venv", "--quiet", "--python", sys.executable, venv], check=True)
    install = ["uv", "pip", "install", "--quiet", "--compile-bytecode", "--python", venv, package]
    subprocess.run(install, check=True)
    return venv / "bin/python"


@pytest.fixture
def release(desk, released_python):
    """The same folder as `desk`, but its commands are those of the release."""
    released = copy(desk)
    released.python = released_python
    return released

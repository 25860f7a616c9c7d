"""The starter kits in their own toolchains, without arena's builds.

Ruff checks Python's kit, and test_kits.py checks Go's.
"""

import subprocess

import pytest

from arena.tools.kits import LANGUAGES
from tests.support import ROOT

pytestmark = [pytest.mark.kits, pytest.mark.timeout(2400)]


@pytest.mark.parametrize("language", [it for it in LANGUAGES if it not in ("python", "go")])
def test_a_kit_builds_by_hand_and_passes_its_languages_usual_check(desk, language):
    desk.arena("new", language, f"by-hand-{language}")
    command = [ROOT / ".ci/check_kit", language, desk.path / f"by-hand-{language}"]
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr

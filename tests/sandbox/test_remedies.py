"""Each reason for a missing sandbox gets its own remedy, on a stand-in for the machine's files."""

from pathlib import Path

import pytest

from arena.sandbox.bubblewrap.remedies import diagnose

APPARMOR = {"proc/sys/kernel/apparmor_restrict_unprivileged_userns": "1\n"}


@pytest.mark.parametrize(
    ("files", "on_github", "cause", "remedy"),
    [
        (APPARMOR, False, "AppArmor", 'profile arena-bwrap "/opt/bwrap" flags=(unconfined) {'),
        (APPARMOR, True, "AppArmor", "- run: sudo sysctl -w kernel.apparmor_restrict"),
        (APPARMOR | {".dockerenv": ""}, True, "container", "--security-opt seccomp=unconfined"),
        ({"run/.containerenv": ""}, False, "container", "podman run"),
        ({"proc/sys/user/max_user_namespaces": "0\n"}, False, "namespaces is 0", "sysctl"),
        ({"proc/sys/kernel/unprivileged_userns_clone": "0"}, False, "clone is 0", "clone=1"),
        ({"proc/sys/kernel/osrelease": "4.4.0-19041-Microsoft"}, False, "WSL 1", "--set-version"),
        ({}, False, "(denied)", "unshare --user"),
    ],
)
def test_the_cause_is_named_with_its_remedy(tmp_path, monkeypatch, files, on_github, cause, remedy):
    monkeypatch.setenv("GITHUB_ACTIONS", "true" * on_github)
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    obstacle = diagnose("denied", Path("/opt/bwrap"), tmp_path)
    assert (cause in obstacle.cause, remedy in obstacle.remedy) == (True, True)

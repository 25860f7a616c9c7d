import re
import shlex
import sys

import pytest

from tests.support import BUNNIES, ROOT

pytestmark = pytest.mark.slow


def run(desk, script, flags):
    done = desk.shell([sys.executable, ROOT / "examples" / script, *shlex.split(flags)])
    assert done.returncode == 0, done.stderr
    return done


def test_a_briefly_trained_policy_beats_random_in_a_tournament(desk):
    said = run(desk, "train_policy.py", f"--game {BUNNIES} --updates 2 --deals 30").stdout
    assert float(re.search(r"95% interval ([\d.]+)%", said)[1]) > 60
    assert "64 games at once" in desk.arena("check", "policy", "--game", BUNNIES).stdout


def test_optuna_gets_other_results_for_other_params_on_the_same_deals(desk):
    done = run(desk, "tune.py", "--trials 3 --deals 4")
    values = re.findall(r"finished with value: ([\d.]+)", done.stderr)
    assert len(values) == 3 and len(set(values)) > 1
    assert re.findall(r"(?m)^(\w+) +[\d.]+% .* 32 +0$", done.stdout) == ["tuned", "untuned"]

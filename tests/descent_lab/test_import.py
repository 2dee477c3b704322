"""The checkout, used from a folder of the user's. `.ci/wheel` does the same for the wheel."""

import os
import subprocess
import sys
from pathlib import Path

SCRIPT = """
import descent_lab
import optimizers, surfaces
from descent_lab import jobs

def end():
    race = descent_lab.run({"surface": "bowl", "optimizers": ["newton"]})
    return race.runs[0].status, optimizers.OWNER, surfaces.OWNER

print(end(), *jobs.results_of([end], lambda: None))
"""


def test_a_user_may_have_modules_named_like_our_folders(tmp_path):
    for name in ("optimizers.py", "surfaces.py"):
        (tmp_path / name).write_text("OWNER = 'user'")
    (tmp_path / "race.py").write_text(SCRIPT)
    environment = os.environ | {"PYTHONPATH": str(Path(__file__).parents[2])}
    printed = subprocess.check_output(
        [sys.executable, "race.py"], cwd=tmp_path, env=environment, text=True, timeout=120
    )
    assert printed == "('minimum', 'user', 'user') ('minimum', 'user', 'user')\n"

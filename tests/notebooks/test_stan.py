import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from course_lib import stan
from tests.reference import ROOT


def test_the_stan_notebook_runs(need, tmp_path):
    """Stan's draws differ between machines, so the notebook's own assertions judge them."""
    need(stan.missing())
    for name in ("U18_stan.ipynb", "normal.stan"):
        shutil.copy(ROOT / "notebooks" / name, tmp_path)
    # The recipe must work on a machine that has no make of its own.
    (tools := tmp_path / "bin").mkdir()
    for program in Path("/usr/bin").glob("*"):
        if not program.name.endswith("make"):
            (tools / program.name).symlink_to(program)
    env = {key: value for key, value in os.environ.items() if key not in ("MAKE", "CXX")}
    if any(Path(env.get("CMDSTAN", "")).parent.glob("*-conda-*")):
        env["PATH"] = str(tools)
    command = [
        sys.executable,
        "-m",
        "pytest",
        "--nbval-lax",
        "--nbval-current-env",
        "U18_stan.ipynb",
    ]
    result = subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout


def test_without_cmdstan_the_error_says_how_to_install(monkeypatch, tmp_path):
    monkeypatch.setenv("CMDSTAN", str(tmp_path))
    with pytest.raises(RuntimeError, match="CmdStan was not found.*micromamba"):
        stan.prepare()

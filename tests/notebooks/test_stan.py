import pytest

from course_lib import stan
from tests.notebooks.stan_runs import run_stan_notebook


def test_the_stan_notebook_runs_through_the_seven_steps(need, tmp_path):
    """The rest compiles two more models, so tests/slow runs it."""
    need(stan.missing())
    run_stan_notebook(tmp_path, until="## Eight schools")


def test_without_cmdstan_the_error_says_how_to_install(monkeypatch, tmp_path):
    monkeypatch.setenv("CMDSTAN", str(tmp_path))
    with pytest.raises(RuntimeError, match="CmdStan was not found.*micromamba"):
        stan.prepare()

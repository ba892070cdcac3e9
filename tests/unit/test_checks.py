import inspect
import re
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from scipy import integrate, stats

import course_lib as cl
from course_lib import clinic, models
from course_lib.checks import check, checker, hint, progress, quiz, unlabelled_runs
from course_lib.checks.judges.walk_law import moved_below
from course_lib.checks.questions import QUESTIONS
from tests.answers import RIGHT, WRONG, formulas, walks


@pytest.mark.parametrize(("id", "answer"), [(id, a) for id in RIGHT for a in RIGHT[id]])
def test_right_answers_pass(id, answer):
    result = check(id, answer)
    assert result.status == "passed", result


@pytest.mark.parametrize(("id", "bug", "answer"), [(id, *w) for id in WRONG for w in WRONG[id]])
def test_wrong_answers_fail_under_the_right_name(id, bug, answer):
    result = check(id, answer)
    assert (result.status, result.bug) == ("failed", bug), result
    assert check(id, answer) == result


@pytest.mark.parametrize(("x", "y", "s"), [(0.3, -1, 2), (-2, 0.5, 0.7), (1.5, 4, 3), (0, 9, 1)])
def test_the_transition_law_is_the_integral(x, y, s):
    def flow(z):
        return stats.norm.pdf(z, x, s) * min(1, np.exp((x * x - z * z) / 2))

    assert moved_below(y, x, s) == pytest.approx(integrate.quad(flow, -20, y, points=[-x, x])[0])


def raises(log_density, start, proposal_sd, n_iter, rng):
    return [start][n_iter]


def spins(log_density, start, proposal_sd, n_iter, rng):
    while True:
        pass


def spins_in_one_line(log_density, start, proposal_sd, n_iter, rng):
    while True: pass  # fmt: skip  # noqa: E701


def retries_for_ever(log_density, start, proposal_sd, n_iter, rng):
    while log_density(start + rng.normal()) < 1:
        pass


@pytest.mark.parametrize(
    ("answer", "says"),
    [
        (raises, rf"IndexError.* line {inspect.getsourcelines(raises)[1] + 1} in raises: `return"),
        (spins, r"did not finish.* line \d+ in spins"),
        (retries_for_ever, r"did not finish.* line \d+ in retries_for_ever"),
        (lambda f, x, s, n, rng: rng.random((n, 2)), r"shape \(10000,\).* line \d+"),
        (lambda f, x, s, n, rng: np.full(n, np.nan), r"entry 0 is nan.* line \d+"),
        (lambda *a: (walks.plain(*a), 0.4), "nothing else"),
        (lambda *a: walks.plain(*a).clear(), "return statement"),
        (lambda *a: walks.plain(*a)[1:], "one out"),
        (lambda *a: walks.plain(*a)[:2], "indented"),
        (lambda *a: walks.plain(*a)[1:] + [0], "never filled"),
        (lambda *a, kept=[]: kept.extend(walks.plain(*a)) or kept, "between calls"),
        (spins_in_one_line, "did not finish"),
        (lambda f, x: [x], "5 argument"),
        ([1, 2], "function is needed"),
    ],
)
def test_broken_code_gets_a_kind_message(answer, says):
    result = check("18-X-1", answer)
    assert result.status == "failed" and re.search(says, result.message), result
    result.plot()


@pytest.mark.parametrize("id", checker.EXERCISES)
def test_every_exercise_copes_with_blanks_and_nonsense(id):
    assert {check(id).status, check(id, None).status, check(id, "").status} == {"not attempted"}
    for nonsense in ("<i>何</i>", -7.25, [[1], 2], {"x": 1}, np.zeros((2, 3)), len, object()):
        result = check(id, nonsense)
        assert result.status == ("self-assessed" if id in ("11.1-4", "18-A-2") else "failed")
        assert "<i>" not in result._repr_html_()


def test_a_blank_function_is_not_attempted():
    def blank(*arguments):
        pass

    assert (
        check("18-X-1", blank).status == check("11.1-X-2", lambda *a: ...).status == "not attempted"
    )


def test_there_are_31_exercises():
    assert len(progress()) == len(progress("11.1")) + len(progress("u18")) == 31


BETA = {
    "M": 1.5,
    "threshold": lambda y: 4 * (y - y * y),
    "acceptance": 2 / 3,
    "mean": 1.5,
    "variance": 0.75,
}


@pytest.mark.parametrize(
    ("id", "answers"),
    [
        ("11.1-5", [4296, 4296.0, "4296", " 4,296 ", "４２９６", np.int64(4296), np.array([4296])]),
        (
            "11.1-2",
            [
                BETA,
                list(BETA.values()),
                BETA | {"M": "3/2", "acceptance": 0.667, "variance": Fraction(3, 4)},
                BETA | {"acceptance": "66.7%"},
            ],
        ),
        (
            "18-B-1",
            [
                (0.0929, 0.992),
                [0.093, 0.99],
                np.array([0.09287, 0.99227]),
                {"sd": "0.992", "Mean": ".0929"},
            ],
        ),
        (
            "18-B-3",
            [
                [0.984, 0.694, 0.041],
                pd.Series([0.98, 0.69, 0.04]),
                "98.4%, 69.4%, 4.1%",
                (98.4, 69.4, 4.1),
                {0.05: 0.984, 1: 0.694, 30: 0.041},
            ],
        ),
        ("18-C-3", ["B", "b", " (b) ", "B.", "Ｂ"]),
        ("18-C-1", [True, "true", "A"]),
        ("18-C-6", [4, "four", "a"]),
        ("18-X-3", [["D", "B", "E"], "dbe", "D, B, E", {1: "d", 2: "b", 3: "e"}]),
    ],
)
def test_answers_as_people_type_them(id, answers):
    for answer in answers:
        assert check(id, answer).status == "passed", answer


@pytest.mark.parametrize(
    ("id", "answer", "says"),
    [
        ("11.1-5", 4295, "round up"),
        ("11.1-5", 4300, "solve for N"),
        ("11.1-2", BETA | {"M": 1}, "too small"),
        ("11.1-2", BETA | {"M": 2}, "lower one"),
        ("11.1-2", BETA | {"M": "1,5"}, "one number"),
        ("11.1-2", BETA | {"acceptance": 0.7}, "acceptance"),
        ("11.1-2", BETA | {"threshold": lambda y: 6 * y * (1 - y)}, "should give"),
        ("18-B-1", (0, 1), "RStream"),
        ("18-B-1", (0.0929, 0.985), "variance"),
        ("18-B-3", (0.984, 0.7, 0.041), "width 1"),
        ("18-B-6", {"rhat": formulas.rhat(), "B": 0.00766}, "Multiply by n"),
        ("18-X-3", "DEB", "sampler_2"),
        ("18-X-4", [True] * 10, r"\[1, 3, 5, 6, 8, 10\]"),
        ("18-X-4", [False] * 10, r"\[4, 9\]"),
    ],
)
def test_wrong_values(id, answer, says):
    result = check(id, answer)
    assert result.status == "failed" and re.search(says, result.message), result


def test_ids():
    assert check("１８ｃ１", True).id == check("u18-c-1", True).id == "18-C-1"
    with pytest.raises(ValueError, match="Did you mean '18-B-7'"):
        check("18-B-77", 1)


def test_hints_come_one_at_a_time(monkeypatch):
    monkeypatch.setitem(checker._hints_given, "18-X-1", 0)
    first, second, third, again = (hint("18-X-1") for _ in range(4))
    assert first.startswith("Hint 1 of 3") and again.split("\n") == [first, second, third]


@pytest.mark.parametrize("id", QUESTIONS)
def test_each_click_is_explained_and_counted(id):
    question, messages, statuses = quiz(id), set(), []
    for _, key in question.choice.options:
        question.choice.value = key
        messages.add(question.feedback.value)
        statuses.append(progress()["status"][id])
    assert len(messages) == len(statuses) and statuses.count("✓ passed") == 1
    assert QUESTIONS[id].text in question._repr_mimebundle_()["text/markdown"]


def test_repairs_are_checked_against_the_truth():
    cases = [clinic.case(name) for name in ("tiny steps", "short warmup", "few draws")]
    bad, good = [c.run(1) for c in cases], [c.repaired(1) for c in cases]
    assert check("18-A-1", bad=bad, repaired=good).status == "passed"
    assert "does not have that fault" in check("18-A-1", bad=good, repaired=good).message
    assert "still fails" in check("18-A-1", bad=bad, repaired=bad).message
    wrong_target = [clinic.case("biased sampler").run(1)] * 3
    assert "the truth is" in check("18-A-1", bad=bad, repaired=wrong_target).message


def test_the_workflow():
    log_posterior, _ = models.normal_posterior()
    run = cl.metropolis(log_posterior, [[4, 0], [6, 1]] * 2, 7000, warmup=2000, rng=1, tune=True)
    posterior = {"mu": run.draws[..., 0], "sigma": np.exp(run.draws[..., 1])}

    def message(interval=cl.hdi, **changes):
        rows = {
            k: [x.mean(), cl.map_estimate(x), np.median(x), *interval(x)]
            for k, x in posterior.items()
        }
        return str(
            check("18-B-8", **{"posterior": posterior, "estimates": pd.DataFrame(rows).T} | changes)
        )

    assert "passed" in message(log_posterior=lambda t: 3 + log_posterior(t))
    assert "Jacobian is missing" in message(log_posterior=lambda t: log_posterior(t) - t[1])
    assert "more than a constant" in message(log_posterior=lambda t: log_posterior(t) + t[0] / 99)
    assert "log σ" in message(posterior=posterior | {"sigma": run.draws[..., 1]})
    assert "the truth is" in message(posterior=posterior | {"mu": posterior["mu"] + 0.1})
    assert "HDI's" in message(lambda x: np.quantile(x, [0.05, 0.95]))


def test_unlabelled_runs_give_nothing_away():
    assert {run.names[0] for run in unlabelled_runs().values()} == {"x", "x[0]"}
    assert not any(run.settings for run in unlabelled_runs().values())

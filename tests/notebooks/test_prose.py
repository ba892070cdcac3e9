"""Tie the prose to the computations, and the links to their targets."""

import re

import numpy as np
import pytest

from course_lib import panels
from course_lib.checks.checker import EXERCISES
from course_lib.panels.rejection_panel import exact_acceptance
from tests.notebooks.reading import CHAPTERS, NAMES, output_text, read, sections
from tests.reference import ROOT

NUMBER = r"(?<![\w.§-])(?:\d+\.\d+|\d{1,3}(?:,\d{3})+|\d{2,})(?![\w-]|\.\d)"
# Numbers that no simulation made: settings, rules of thumb, exact values and references.
GIVEN = {
    "11_1_theory": "11.1 11.2 11.3 11.4 11.5 11.6 0.1 1,000 10 20 20,000 95",
    "U18_practice": "10 11 11.1 11.6 1.01 1.1 400 4,000 5,000 20 50 90 95 100 1986",
    "U18_clinic": "0.05 200 100 50 10,000 4,000",
    "U18_exercises": "20 50 42 400 1.01 95 5,000 0.05",
    "11_1_exercises": "11.1 11.2 11.6 0.1 98 10,000",
}


def numbers(text):
    return {number.replace(",", "") for number in re.findall(NUMBER, text)}


@pytest.mark.parametrize("name", [n for n in NAMES if "start" not in n and "stan" not in n])
def test_every_number_in_prose_is_given_or_printed_in_its_section(name):
    """nbval holds the printed ones to the code, so the prose cannot drift from it."""
    if name.startswith("exercises"):
        name = name.replace("exercises", "solutions", 1)
    given = numbers(GIVEN[(ROOT / name).stem])
    for cells in sections(name):
        prose = "\n".join(cell.source for cell in cells if cell.cell_type == "markdown")
        prose = re.sub(r"(?s)\$\$.*?\$\$|\$.*?\$|\]\(.*?\)", "", prose)
        code = "\n".join(c.source + "\n" + output_text(c) for c in cells if c.cell_type == "code")
        printed = numbers(code) | {number.partition(".")[0] for number in numbers(code)}
        assert numbers(prose) <= printed | given, cells[0].source[:40]


def after(panel, seeds=1, **values):
    """The panel's text under these settings, for each of several seeds."""
    panel.set(**values)
    texts = []
    for _ in range(seeds):
        texts.append(panel.text)
        panel.new_seed() if panel.seed else None
    return texts


def number(pattern, text):
    return float(re.search(pattern, text)[1])


def test_folded_answers_of_the_theory_chapter():
    assert after(panels.monte_carlo(), n=1000, threshold=4)[0].startswith("0 of 1,000")
    assert number(r"needs (\d+) draws", after(panels.importance(), shift=2.3, scale=0.8)[0]) < 235
    bands = [
        re.search(r"Estimate (\S+) ± (\S+)", t) for t in after(panels.importance(), 100, scale=0.2)
    ]
    assert 0.3 < np.mean([float(b[1]) + 2 * float(b[2]) < 0.02275 for b in bands]) < 0.7
    assert round(20_000 * exact_acceptance(1.5**20, 20)) == 6
    for chain, cured in [("periodic", True), ("reducible", False)]:
        text = after(panels.flows(), chain=chain, lazy=0.3, t=30)[0]
        assert (number(r"to π ([\d.]+)", text) < 0.01) == cured
    for hastings, mean in [("correct", 3), ("dropped", 2), ("inverted", 1)]:
        text = after(panels.crowd(), t=60, hastings=hastings)[0]
        assert number(r"mean ([\d.]+)", text) == pytest.approx(mean, abs=4 * np.sqrt(mean / 1000))
    text = after(panels.gibbs_zigzag(), simultaneous=True)[0]
    assert abs(number(r"^correlation (\S+)", text)) < 0.2


def test_folded_answers_of_the_practice_chapter():
    for fault, alarms in [
        ("all chains drift", 2),
        ("one chain is wider", 1),
        ("one chain is shifted", 3),
        ("a mode is missed", 0),
    ]:
        texts = after(panels.fooling_rhat(), 9, fault=fault, strength=1)
        assert np.median([text.count("alarm") for text in texts]) == alarms
    assert number(r"truth in (\d+)", after(panels.coverage(), proposal_sd=2.4)[0]) < 80
    assert "no problem" in after(panels.explorer(), start=-15, warmup=100)[0]
    assert "Separate modes" in after(panels.explorer(), target="modes at ±6", proposal_sd=1)[0]
    assert "no problem" in after(panels.explorer(), target="modes at ±6", chains=1)[0]
    assert "no problem" in after(panels.explorer(), target="modes at ±6", proposal_sd=12)[0]
    for rho, winner in [(0, 1), (0.99, 2)]:
        scores = [
            re.findall(r"([\d.]+) \(ESS", t) for t in after(panels.three_samplers(), 9, rho=rho)
        ]
        assert np.median(np.array(scores, dtype=float), axis=0).argmax() == winner


def markdown(path):
    if path.suffix == ".md":
        return re.sub(r"(?s)```.*?```", "", path.read_text(encoding="utf-8"))
    return "\n".join(cell.source for cell in read(path).cells if cell.cell_type == "markdown")


@pytest.mark.parametrize(
    "path",
    [*(ROOT / n for n in NAMES), ROOT / "README.md", *ROOT.glob("docs/*.md")],
    ids=lambda p: p.name,
)
def test_links(path):
    for link in re.findall(r"\]\((?!http)([^)\s]+)\)", markdown(path)):
        file, _, anchor = link.partition("#")
        assert (target := path.parent / file if file else path).exists(), link
        if anchor:
            assert anchor.isascii(), "JupyterLab does not scroll to other anchors"
            headings = [h.replace(" ", "-") for h in re.findall(r"(?m)^#+ (.*)", markdown(target))]
            assert anchor in headings + [h.lower() for h in headings if target.suffix == ".md"], (
                link
            )


def test_the_chapters_lead_to_every_exercise():
    text = "".join(markdown(ROOT / name) for name in [*CHAPTERS, "notebooks/U18_clinic.ipynb"])
    assert [id for id in EXERCISES if f".ipynb#{id})" not in text] == []


def test_the_glossary_has_every_japanese_term():
    terms = {
        t
        for name in CHAPTERS
        for t in re.findall(r"\(([\w]*[ァ-鿿][\w]*)\)", markdown(ROOT / name))
    }
    glossary = markdown(ROOT / "docs/glossary.md")
    assert len(terms) > 25 and [term for term in terms if term not in glossary] == []

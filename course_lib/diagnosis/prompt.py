"""Describe a run as text to paste into an AI assistant. Nothing is sent anywhere."""

from typing import Any

import numpy as np

from course_lib.diagnostics.summaries import summary
from course_lib.inputs.draws import parameters, read
from course_lib.runs import Run
from course_lib.text import Text

QUESTION = "Can I trust this run? If not, what is the likely cause, and what should I change?"


def assistant_prompt(draws: Any, question: str = QUESTION, *, model: str = "") -> Text:
    """The settings, the diagnostics and the question, without the verdict of `diagnose`."""
    named = parameters(draws)
    chains, n = next(iter(named.values())).shape
    lines = [f"I ran MCMC and kept {n} draws from each of {chains} chain(s)."]
    if model:
        lines.append(f"Model: {model}")
    if isinstance(draws, Run):
        settings = draws.settings | {"n_iter": draws.samples.shape[1], "warmup": draws.warmup}
        lines += [
            "Settings: " + ", ".join(f"{key} = {value}" for key, value in settings.items()),
            f"Starts: {draws.samples[:, 0].tolist()}",
            f"Acceptance rate of each chain: {draws.accept_rate.round(3).tolist()}",
        ]
    elif settings := read(draws).settings:
        lines.append(
            "Settings: " + ", ".join(f"{key} = {value}" for key, value in settings.items())
        )
    if divergences := read(draws).divergences:
        lines.append(f"Divergent transitions: {divergences}")
    lines += ["", "Summary of the kept draws:", summary(draws).to_string(float_format="%.4g"), ""]
    lines.append("In place of a trace plot, the mean of each quarter of each chain:")
    for name, x in named.items():
        for c, chain in enumerate(x, start=1):
            means = ", ".join(f"{part.mean():.3g}" for part in np.array_split(chain, 4))
            lines.append(f"{name}, chain {c}: {means}")
    return Text("\n".join([*lines, "", question]))

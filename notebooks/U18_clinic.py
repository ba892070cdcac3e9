# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3 (ipykernel)
#     language: python
#     name: python3
# ---

# %% [markdown]
# # The convergence clinic
#
# A real run comes without its right answer. Here every run has one, so you can see what each fault looks like, and what it costs. The clinic follows [chapter U18](U18_practice.ipynb).
#
# For each case, find the sign of the fault in the left-hand trace before you read the report. The right-hand trace is the repaired run. The report ends with the first parameter's mean and sd, beside their exact values.

# %%
import numpy as np

import course_lib as cl
from course_lib import clinic, plots


def examine(name):
    case = clinic.case(name)
    sick, cured = case.run(1), case.repaired(1)  # 1 is the seed
    left, right = plots.row(2, 2.5)
    plots.trace(sick, title="As run", ax=left)
    plots.trace(cured, title="Repaired", ax=right)
    plots.show(f"Traces before and after the repair. {case.story} {case.repair}")
    print(cl.diagnose(sick), end="\n\n")
    print(f"Repair: {case.repair}\n{cl.diagnose(cured)}\n")
    for label, run in [("as run", sick), ("repaired", cured)]:
        first = cl.summary(run).iloc[0]
        print(f"{label:8}  mean {first['mean']:.3g}, sd {first['sd']:.3g}")
    print(f"{'exact':8}  mean {case.mean:.3g}, sd {case.sd:.3g}")


# %% [markdown]
# ## 1. Faults of the sampler
#
# These are the easy ones: the model is sound, and a setting, a start or the code is wrong. Unless we say otherwise, the target is $N(0, 1)$, and four chains keep 4,000 draws each.
#
# ### Steps too small
#
# The width is 0.05. Almost every proposal is accepted, which sounds like good news.

# %%
examine("tiny steps")

# %% [markdown]
# ### Steps too large
#
# The width is 200. Look for the flat stretches. The estimates are noisy, but a longer run would bring them to the truth.

# %%
examine("huge steps")

# %% [markdown]
# ### Warmup too short
#
# The chains start at 100, and only 50 draws are dropped. A few per cent of the kept draws are enough to ruin both the mean and the sd.

# %%
examine("short warmup")

# %% [markdown]
# ### Drift
#
# From a start of 10,000, the chains are still travelling when the run ends. They travel together, which is why R-hat must be split.

# %%
examine("drift")

# %% [markdown]
# ### Too few draws
#
# Nothing is wrong but the length: each chain keeps 100 draws. Here a longer run is the right repair. For the wrong widths it would work too, but wastefully. For a short warmup or a drift it is no cure, since the approach from afar stays among the kept draws.

# %%
examine("few draws")

# %% [markdown]
# ### A stuck chain
#
# The density has a needle at 3, tall but with almost no mass, and one chain starts on it. In real models the needle is often a variance near zero, or a slip in the code.

# %%
examine("stuck chain")

# %% [markdown]
# ### Unequal spread
#
# By a slip of units, one chain's draws are doubled. All four have the right mean, so only folded R-hat and tail ESS can notice.

# %%
examine("unequal spread")

# %% [markdown]
# ## 2. Faults of the model
#
# When tuning does not help, suspect the model. A longer run cures none of these in any time that you would care to wait.
#
# ### Separate modes
#
# The target has equal modes at ±6. Three chains happen to start near one mode, so the pooled draws give it three quarters of the weight. That share reflects the starts, not the target.

# %%
examine("separate modes")

# %% [markdown]
# The repair accepts fewer proposals than the usual rule asks for. This is the exception that the tuning advice mentions: only long steps can cross, and narrower ones would lower the ESS.

# %% [markdown]
# ### A sum that hides its parts
#
# We observe one value, 0, of $N(a + b, 1)$, with flat priors. The data say nothing about $a - b$, so $a$ and $b$ are *not identified*, and the posterior is a ridge without end. The repair changes the model, so "exact" refers to the repaired one.

# %%
examine("unidentified sum")

# %% [markdown]
# A pairs plot shows the ridge at a glance.

# %%
case = clinic.case("unidentified sum")
left, right = plots.row(2)
plots.pairs(case.run(1), title="Flat priors: a ridge without end", ax=left)
plots.pairs(case.repaired(1), title="N(0, 1) priors: a proper posterior", ax=right)
plots.show("Draws strung along the line a + b = 0, beside a compact tilted cloud.")

# %% [markdown]
# The repaired run passes, but all that it knows of $a - b$ comes from the prior. Good diagnostics do not mean informative data.

# %% [markdown]
# ### An improper posterior
#
# Ten trials all fail, and the prior on the log odds is flat. The likelihood tends to 1 as the log odds go to $-\infty$, so the posterior has infinite area: it is *improper*, and there is nothing to converge to. The tuner keeps widening its steps. Read the scale of the axis.

# %%
examine("improper posterior")

# %% [markdown]
# Without tuning, the run looks just like one whose steps are too small. `diagnose` then names no cause. It lists the candidates, and says how to tell them apart.

# %%
untuned = cl.metropolis(clinic.no_successes, [-3, -1, 1, 3], 5000, 2.4, 1000, rng=1)
print(cl.diagnose(untuned).findings[0])

# %% [markdown]
# ### A funnel
#
# Let $v \sim N(0, 3^2)$, and let $x_1, \dots, x_4$ each be $N(0, e^v)$ given $v$. Hierarchical models often have this shape. Steps that suit the mouth cannot enter the neck, and steps that suit the neck cannot cross the mouth.

# %%
examine("funnel")

# %% [markdown]
# The repair samples $z_i = x_i\,e^{-v/2}$, which is $N(0, 1)$ whatever $v$ is, and computes $x_i$ afterwards. It also gives $v$ a width of its own, and runs a little longer. This is the *non-centred* form. In Stan, the same fault shows itself as divergences.

# %%
case = clinic.case("funnel")
repaired = case.repaired(1).derive(lambda v, z1, *others: {"x1": z1 * np.exp(v / 2), "v": v})

left, right = plots.row(2, sharex=True, sharey=True)
plots.pairs(case.run(1), "x1", "v", title="Sampling x: the neck is missed", ax=left)
plots.pairs(repaired, title="Sampling z: the whole funnel", ax=right)
left.set_xlim(-30, 30)
plots.show(
    "The direct run covers only the middle of the funnel; the repaired run reaches its neck."
)

# %% [markdown]
# ## 3. Faults that no diagnostic can see
#
# Every diagnostic looks only at the run itself. None can ask whether it agrees with the posterior that you meant. The next two runs pass every check, and both are wrong.
#
# ### A hidden mode
#
# The modes are at ±6 again, but now every chain starts in the same one.

# %%
examine("hidden mode")

# %% [markdown]
# ### A biased sampler
#
# This sampler records a point only when it moves. Its trace is the best-looking in the clinic, since it has no repeats. But it undercounts the centre, where rejections are commonest, so its sd is too large, and no length of run will mend that.

# %%
examine("biased sampler")

# %% [markdown]
# A missing Jacobian or Hastings term, a wrong likelihood and a mistake in the data are invisible in the same way. That is why `diagnose` says "no problem detected", and never "converged". The defences lie outside the run: scatter the starts widely, try your sampler on a target whose answer you know, and fit simulated data to see whether you recover the truth.

# %% [markdown]
# ## 4. A strategy
#
# | You see | Suspect | Try |
# | :-- | :-- | :-- |
# | a slope at the start only | too short a warmup | dropping more |
# | slow waves, high acceptance | small steps | a wider proposal, or tuning |
# | flat stretches, low acceptance | large steps | a narrower proposal, or tuning |
# | caterpillars at different levels | separate modes | longer steps, or another model |
# | the same, with two parameters exchanged | label switching | ordering the components |
# | slow waves in several parameters together | correlated parameters | standardising the predictors |
# | wandering that tuning makes worse | an unidentified or improper model | a pairs plot, and proper priors |
# | sticking in one region, or divergences | a funnel | the non-centred form |
# | a good trace, but low ESS | too few draws | a longer run |
#
# `diagnose` names a cause only when the evidence rules out the others, and even then it can be mistaken. Change one thing at a time, and check again. Now judge some unlabelled runs in [18-X-4](../exercises/U18_exercises.ipynb#18-X-4), and test an AI assistant's judgement in [18-A-1](../exercises/U18_exercises.ipynb#18-A-1) and [18-A-2](../exercises/U18_exercises.ipynb#18-A-2).

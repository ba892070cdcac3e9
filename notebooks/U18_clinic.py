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
# A real run comes with no label and no right answer. Here are fourteen patients, in no particular order, whose right answers are known but hidden. The clinic follows [chapter U18](U18_practice.ipynb). <span data-site="">Run the first code cell. After it, each patient stands alone, so you can see a few at a sitting.</span>
#
# 1. **Examine.** Read the story, the code and the chart. The story is always right; the code may not be. Recall that R-hat should be below 1.01, and each ESS above 400.
# 2. **Commit.** <span data-site="Write down a diagnosis from the table below.">In the cell after the chart, put a diagnosis from the table below, in quotes, in place of the first `...`, and run it.</span>
# 3. **Repair.** <span data-site="Write down what you would change. In the notebook you can try it, and be told how far your run is from the truth.">Edit the patient's cell, and run it again. When the chart satisfies you, put the run in place of the second `...`, as in `repaired=run_1`. You will be told whether it passes, and how far it is from the truth.</span>
# 4. **Only then unfold the answer.** It has one good repair, with `-` before each line to remove and `+` before each to add.
#
# | Where the fault lies | Diagnoses |
# | :-- | :-- |
# | In a setting, a start or the code | `steps too small`, `steps too large`, `warmup too short`, `drift`, `too few draws`, `stuck chain`, `unequal spread` |
# | In the shape of the posterior | `separate modes`, `not identified`, `improper posterior`, `funnel` |
# | Where no diagnostic can see it | `hidden mode`, `biased sampler` |
# | Nowhere | `healthy` |
#
# If a name is new to you, or you are stuck, consult [the strategy](#A-strategy) at the end, and the section before it. `cl.diagnose` would name most of these faults, so keep it for a second opinion. All the data are made up, and a prior is flat unless the story gives one.

# %%
import numpy as np

import course_lib as cl
from course_lib import clinic, plots, ward

# %% [markdown]
# For comparison, here is the chart of a run with nothing wrong, on $N(0, 1)$. The chains overlap in a level band, and a little under half of their steps move. The rank plot beneath it is a second view, which you can ask for on any patient.

# %%
well = clinic.healthy(1)  # 1 is the seed
ward.chart(well)
plots.rank(well)
plots.show("The ranks of each of four healthy chains are spread evenly.")

# %% [markdown]
# ## Patient 1
#
# The rents of 100 flats have a mean of 850 a month. Single rents are normal, with an sd of 200. What is the town's mean rent?


# %%
def log_density(rent):
    return -100 * (850 - rent) ** 2 / (2 * 200**2)


starts = [790, 830, 870, 910]
settings = {"n_iter": 5000, "warmup": 1000, "proposal_sd": 1}
run_1 = cl.metropolis(log_density, starts, **settings, rng=1, names="rent")
ward.chart(run_1)

# %%
ward.review(1, diagnosis=..., repaired=...)

# %% [markdown]
# <details><summary>Answer</summary>
#
# **Steps too small.** Almost every proposal is accepted, which sounds like good news. But a width is large or small only beside the posterior's sd, and this one is a twentieth of it. The chains wind in slow waves, and each sees only part of the target. Take about $2.4$ sds, or pass `tune=True`. A far longer run would work too, but wastefully.
#
# ```diff
# -settings = {"n_iter": 5000, "warmup": 1000, "proposal_sd": 1}
# +settings = {"n_iter": 5000, "warmup": 1000, "proposal_sd": 48}
# ```
#
# **True error.** The exact mean and sd are $850$ and $20$. The run gave $849$ and $17$.
#
# </details>

# %% [markdown]
# ## Patient 2
#
# A mast stands at kilometre 10 of a long, straight road. A van on the road measures its distance from the mast as 6 km, with a normal error of sd 1. Where is the van?


# %%
def log_density(place):
    return -((6 - abs(place - 10)) ** 2) / 2


starts = [2, 14, 16, 18]
settings = {"n_iter": 8000, "warmup": 1000, "proposal_sd": 1}
run_2 = cl.metropolis(log_density, starts, **settings, rng=1, names="place")
ward.chart(run_2)

# %%
ward.review(2, diagnosis=..., repaired=...)

# %% [markdown]
# <details><summary>Answer</summary>
#
# **Separate modes.** The van may be on either side of the mast, so there are equal modes at $4$ and $16$. Each chain looks healthy, and none crosses. Three happen to start near one mode, so the pooled draws give it three quarters of the weight. That share reflects the starts, not the target. Take steps as long as the gap.
#
# ```diff
# -settings = {"n_iter": 8000, "warmup": 1000, "proposal_sd": 1}
# +settings = {"n_iter": 8000, "warmup": 1000, "proposal_sd": 12}
# ```
#
# The repair accepts fewer proposals than the usual rule asks for. This is the exception that the tuning advice mentions: only long steps can cross, and narrower ones would lower the ESS.
#
# **True error.** The exact mean and sd are $10$ and $6.08$. The run gave $13$ and $5.31$.
#
# </details>

# %% [markdown]
# ## Patient 3
#
# The birth weights of 8,100 babies have a mean of 3,300 g. Single weights are normal, with an sd of 450 g. What is the population's mean?


# %%
def log_density(weight):
    return -8100 * (3300 - weight) ** 2 / (2 * 450**2)


starts = [0, 10, 20, 30]
settings = {"n_iter": 5000, "warmup": 500, "proposal_sd": 12}
run_3 = cl.metropolis(log_density, starts, **settings, rng=1, names="weight")
ward.chart(run_3)

# %%
ward.review(3, diagnosis=..., repaired=...)

# %% [markdown]
# <details><summary>Answer</summary>
#
# **Warmup too short.** The chains do arrive, but only after the shaded part has ended. A few per cent of the kept draws are enough to ruin both the mean and the sd. Drop more, or start near the data's mean.
#
# ```diff
# -settings = {"n_iter": 5000, "warmup": 500, "proposal_sd": 12}
# +settings = {"n_iter": 5000, "warmup": 1500, "proposal_sd": 12}
# ```
#
# A longer run alone is no cure, since the approach from afar stays among the kept draws. With the same warmup, it still fails at 200,000 draws a chain.
#
# **True error.** The exact mean and sd are $3300$ and $5$. The run gave $3274$ and $135$.
#
# </details>

# %% [markdown]
# ## Patient 4
#
# A thermometer reads 20 degrees, with a normal error of sd 2. What is the temperature? The analyst wrote their own sampler.


# %%
def log_density(heat):
    return -((20 - heat) ** 2) / (2 * 2**2)


def chain(x, rng):
    states = []
    while len(states) < 6000:
        y = x + 4.8 * rng.standard_normal()
        if np.log(rng.random()) < log_density(y) - log_density(x):
            x = y
            states.append(x)
    return states[1000:]


rng = np.random.default_rng(1)
run_4 = {"heat": np.array([chain(start, rng) for start in [14, 18, 22, 26]])}
ward.chart(run_4)

# %%
ward.review(4, diagnosis=..., repaired=...)

# %% [markdown]
# <details><summary>Answer</summary>
#
# **Biased sampler.** It records a point only when it moves; the clue is that every step moves, which no random walk does. Its trace is the best-looking in the clinic, and it passes every check. But it undercounts the centre, where rejections are commonest, so its sd is too large, and no length of run will mend that. Record the current point after a rejection too.
#
# ```diff
# -            states.append(x)
# +        states.append(x)
# ```
#
# **True error.** The exact mean and sd are $20$ and $2$. The run gave $20$ and $2.13$.
#
# </details>

# %% [markdown]
# ## Patient 5
#
# In a poll of 10,000 people, 4,130 say yes. What share $p$ of the population would?


# %%
def log_density(p):
    return 4130 * np.log(p) + (10_000 - 4130) * np.log(1 - p) if 0 < p < 1 else -np.inf


starts = [0.40, 0.41, 0.42, 0.43]
settings = {"n_iter": 5000, "warmup": 1000, "proposal_sd": 1}
run_5 = cl.metropolis(log_density, starts, **settings, rng=1, names="p")
ward.chart(run_5)

# %%
ward.review(5, diagnosis=..., repaired=...)

# %% [markdown]
# <details><summary>Answer</summary>
#
# **Steps too large.** Look at the flat stretches. So much data make a narrow posterior, and a width of 1 is two hundred times its sd, so nearly every proposal is refused. The estimates are noisy rather than biased: a far longer run would bring them to the truth, but wastefully.
#
# ```diff
# -settings = {"n_iter": 5000, "warmup": 1000, "proposal_sd": 1}
# +settings = {"n_iter": 5000, "warmup": 1000, "proposal_sd": 0.012}
# ```
#
# **True error.** The exact mean and sd are $0.413$ and $0.00492$. The run gave $0.4113$ and $0.00524$.
#
# </details>

# %% [markdown]
# ## Patient 6
#
# A signal passes through two amplifiers, which add the unknown amounts $a$ and $b$ to it. It comes out 1.5 higher than it went in, with a normal error of sd 1. What does the first amplifier add?


# %%
def log_density(x):
    a, b = x
    return -((1.5 - a - b) ** 2) / 2


starts = [[-2, 2], [2, -2], [1, 1], [-1, -1]]
settings = {"n_iter": 5000, "warmup": 1000, "proposal_sd": 1.5}
run_6 = cl.metropolis(log_density, starts, **settings, rng=1, names=["a", "b"])
ward.chart(run_6)

# %%
ward.review(6, diagnosis=..., repaired=...)

# %% [markdown]
# <details><summary>Answer</summary>
#
# **Not identified.** The data measure $a + b$, and say nothing about $a - b$. With flat priors the posterior is a ridge without end, which the pairs plot shows at a glance. No tuning and no length of run can help: the model must change. Suppose that the maker's tolerances justify $N(0, 1)$ priors.
#
# ```diff
# -    return -((1.5 - a - b) ** 2) / 2
# +    return -((1.5 - a - b) ** 2) / 2 - a**2 / 2 - b**2 / 2
# ```
#
# The ridge becomes a compact, tilted cloud, and the run passes. But all that it knows of $a - b$ comes from the prior. Good diagnostics do not mean informative data.
#
# **True error.** As it stood, the model had no mean or sd to find. With these priors, the exact mean and sd are $0.5$ and $0.816$. The run gave $-27.2$ and $38.6$.
#
# </details>

# %% [markdown]
# ## Patient 7
#
# A machine broke down 23 times in 10 months. Breakdowns are Poisson, and their monthly rate has the prior $\mathrm{Ex}(1)$. What is the rate?


# %%
def log_density(rate):
    return 23 * np.log(rate) - 10 * rate - rate if rate > 0 else -np.inf


starts = [1, 2, 3, 4]
settings = {"n_iter": 200, "warmup": 100, "proposal_sd": 1}
run_7 = cl.metropolis(log_density, starts, **settings, rng=1, names="rate")
ward.chart(run_7)

# %%
ward.review(7, diagnosis=..., repaired=...)

# %% [markdown]
# <details><summary>Answer</summary>
#
# **Too few draws.** The chains have arrived, they overlap, and a good share of their steps move. Nothing is wrong but the length. This is the one patient for whom a longer run is the right repair.
#
# ```diff
# -settings = {"n_iter": 200, "warmup": 100, "proposal_sd": 1}
# +settings = {"n_iter": 4000, "warmup": 100, "proposal_sd": 1}
# ```
#
# **True error.** The exact mean and sd are $2.18$ and $0.445$. The run gave $2.13$ and $0.401$.
#
# </details>

# %% [markdown]
# ## Patient 8
#
# A switchboard took 40 calls in 100 minutes. Calls are Poisson, and their rate has the prior $\mathrm{Ex}(1)$. How many come in a minute, on average?


# %%
def log_density(calls):
    if calls < 0:
        return -np.inf
    return 40 * np.log(calls) - 100 * calls - calls if calls else 0


starts = [0, 0.2, 0.4, 0.6]
settings = {"n_iter": 5000, "warmup": 1000, "proposal_sd": 0.15}
run_8 = cl.metropolis(log_density, starts, **settings, rng=1, names="calls")
ward.chart(run_8)

# %%
ward.review(8, diagnosis=..., repaired=...)

# %% [markdown]
# <details><summary>Answer</summary>
#
# **Stuck chain.** One chain never moves, so look at the density where it sits. At a rate of 0 the density is 0, but the code returns 0 for its *logarithm*, which is far above any other value that it takes. That makes a needle, tall but with no mass, and the first chain starts on it. In real models the needle is often a variance near zero, or a slip like this one. Do not simply delete the chain: mend the slip, and start where the density is positive.
#
# ```diff
# -    return 40 * np.log(calls) - 100 * calls - calls if calls else 0
# +    return 40 * np.log(calls) - 100 * calls - calls if calls else -np.inf
# -starts = [0, 0.2, 0.4, 0.6]
# +starts = [0.1, 0.2, 0.4, 0.6]
# ```
#
# **True error.** The exact mean and sd are $0.406$ and $0.0634$. The run gave $0.306$ and $0.185$.
#
# </details>

# %% [markdown]
# ## Patient 9
#
# There are 2 flaws in 4 rolls of cloth. Flaws are Poisson, and their rate for each roll has the prior $\mathrm{Ex}(1)$. What is the rate? The analyst samples its logarithm, $\eta$.


# %%
def log_density(eta):
    return 2 * eta - 4 * np.exp(eta) - np.exp(eta) + eta


starts = [-3, -2, 0, 1]
settings = {"n_iter": 5000, "warmup": 1000, "tune": True}
run_9 = cl.metropolis(log_density, starts, **settings, rng=1)
run_9 = run_9.derive(lambda eta: {"flaws": np.exp(eta)})
ward.chart(run_9)

# %%
ward.review(9, diagnosis=..., repaired=...)

# %% [markdown]
# <details><summary>Answer</summary>
#
# **Healthy.** The spikes in the trace are the long right tail of a skewed posterior, and every chain has them. The starts are dispersed, the checks pass, and the code matches the story: the last `+ eta` is the Jacobian. Change nothing.
#
# Now delete that `+ eta`, and have the run reviewed again. It passes just as well, and its mean is a third too low.
#
# **True error.** The exact mean and sd are $0.6$ and $0.346$. The run gave $0.61$ and $0.348$.
#
# </details>

# %% [markdown]
# ## Patient 10
#
# A casting is weighed 16 times, and the mean reading is 10,003 g. Each reading has a normal error of sd 4 g. What is its mass?


# %%
def log_density(mass):
    return -16 * (10_003 - mass) ** 2 / (2 * 4**2)


starts = [5, 10, 15, 20]
settings = {"n_iter": 5000, "warmup": 1000, "proposal_sd": 2.4}
run_10 = cl.metropolis(log_density, starts, **settings, rng=1, names="mass")
ward.chart(run_10)

# %%
ward.review(10, diagnosis=..., repaired=...)

# %% [markdown]
# <details><summary>Answer</summary>
#
# **Drift.** The starts were chosen in kilograms, and the chains are still travelling when the run ends. They travel together, so their means nearly agree, which is why R-hat must be split. Half of the proposals are accepted, namely those that go uphill, so the acceptance rate gives no warning. Start nearer.
#
# ```diff
# -starts = [5, 10, 15, 20]
# +starts = [9990, 10_000, 10_010, 10_020]
# ```
#
# A longer run alone is no cure. The chains would arrive, but with the same warmup the journey stays among the kept draws, and the run still fails at 200,000 draws a chain.
#
# **True error.** The exact mean and sd are $10003$ and $1$. The run gave $2819$ and $1097$.
#
# </details>

# %% [markdown]
# ## Patient 11
#
# Four groups have the effects $x_1, \dots, x_4$. Given $v$, each is $N(0, e^v)$, and $v \sim N(0, 3^2)$. Before there are any data, the analyst tries the sampler on this prior.


# %%
def log_density(point):
    v, x = point[0], point[1:]
    return -(v**2) / (2 * 3**2) - 4 * v / 2 - x @ x / (2 * np.exp(v))


starts = [[v, 0.1, -0.1, 0.1, -0.1] for v in [-3, -1, 1, 3]]
settings = {"n_iter": 5000, "warmup": 1000, "proposal_sd": 1}
names = ["v", "x1", "x2", "x3", "x4"]
run_11 = cl.metropolis(log_density, starts, **settings, rng=1, names=names)
ward.chart(run_11)

# %%
ward.review(11, diagnosis=..., repaired=...)

# %% [markdown]
# <details><summary>Answer</summary>
#
# **Funnel.** The spread of the $x_i$ depends on $v$, as it often does in hierarchical models. Steps that suit the mouth cannot enter the neck, and steps that suit the neck cannot cross the mouth, so no one width will do. In Stan, the same fault shows itself as divergences.
#
# Sample $z_i = x_i\,e^{-v/2}$, which is $N(0, 1)$ whatever $v$ is, and compute $x_i$ afterwards. This is the *non-centred* form. The repair also gives $v$ a width of its own, and runs a little longer. Its pairs plot shows the whole funnel, with the neck that was missed.
#
# ```diff
# -    v, x = point[0], point[1:]
# +    v, z = point[0], point[1:]
# -    return -(v**2) / (2 * 3**2) - 4 * v / 2 - x @ x / (2 * np.exp(v))
# +    return -(v**2) / (2 * 3**2) - z @ z / 2
# -settings = {"n_iter": 5000, "warmup": 1000, "proposal_sd": 1}
# +settings = {"n_iter": 8000, "warmup": 1000, "proposal_sd": [3, 1, 1, 1, 1]}
# -run_11 = cl.metropolis(log_density, starts, **settings, rng=1, names=names)
# +run_11 = cl.metropolis(log_density, starts, **settings, rng=1)
# +run_11 = run_11.derive(lambda v, *z: dict(zip(names, [v, *(z * np.exp(v / 2))])))
# ```
#
# **True error.** For $v$, the exact mean and sd are $0$ and $3$. The run gave $2.09$ and $2.91$.
#
# </details>

# %% [markdown]
# ## Patient 12
#
# A current, which is a signed quantity, flows through a resistor of 1 ohm. The power, which is the current's square, is measured as 36 watts, with a normal error of sd 6. What is the current?


# %%
def log_density(current):
    return -((36 - current**2) ** 2) / (2 * 6**2)


starts = [4, 5, 7, 8]
settings = {"n_iter": 5000, "warmup": 1000, "proposal_sd": 1.2}
run_12 = cl.metropolis(log_density, starts, **settings, rng=1, names="current")
ward.chart(run_12)

# %%
ward.review(12, diagnosis=..., repaired=...)

# %% [markdown]
# <details><summary>Answer</summary>
#
# **Hidden mode.** The run passes every check, and is wrong. A current of $-6$ fits just as well as one of $6$, but every chain starts near the same mode, and nothing in the draws can speak of a place that no chain has been. Only the density tells you. Disperse the starts, and R-hat exposes the other mode. Then take steps that can cross, and more of them, since few are accepted.
#
# ```diff
# -starts = [4, 5, 7, 8]
# +starts = [-12, -4, 4, 12]
# -settings = {"n_iter": 5000, "warmup": 1000, "proposal_sd": 1.2}
# +settings = {"n_iter": 15_000, "warmup": 1000, "proposal_sd": 12}
# ```
#
# **True error.** The exact mean and sd are $0$ and $5.96$. The run gave $5.95$ and $0.52$.
#
# </details>

# %% [markdown]
# ## Patient 13
#
# A clock is measured to be 1.5 seconds fast, with a normal error of variance 4. What is its true offset? One analyst ran three chains, and a colleague added a fourth.


# %%
def log_density(offset):
    return -((1.5 - offset) ** 2) / (2 * 4)


def log_posterior(offset):
    return -0.5 * ((1.5 - offset) / 4) ** 2


settings = {"n_iter": 5000, "warmup": 1000, "tune": True, "rng": np.random.default_rng(1)}
first = cl.metropolis(log_density, [-5, 0, 5], **settings)
second = cl.metropolis(log_posterior, [10], **settings)
run_13 = {"offset": np.vstack([first.draws, second.draws])}
ward.chart(run_13)

# %%
ward.review(13, diagnosis=..., repaired=...)

# %% [markdown]
# <details><summary>Answer</summary>
#
# **Unequal spread.** The colleague took the variance for an sd, so the fourth chain is twice as wide as the others. A slip of units can do the same. All four have the right mean, so only folded R-hat and tail ESS can notice. Give all the chains one target, and let the story say which: the majority need not be right.
#
# ```diff
# -second = cl.metropolis(log_posterior, [10], **settings)
# +second = cl.metropolis(log_density, [10], **settings)
# ```
#
# **True error.** The exact mean and sd are $1.5$ and $2$. The run gave $1.55$ and $2.66$.
#
# </details>

# %% [markdown]
# ## Patient 14
#
# Ten seeds are sown, and none comes up. What are the log odds, $\log(p/(1 - p))$, that a seed comes up?


# %%
def log_density(log_odds):
    log_q = -np.logaddexp(0, log_odds)  # log(1 − p), without overflow
    return 10 * log_q


starts = [-3, -1, 1, 3]
settings = {"n_iter": 5000, "warmup": 1000, "tune": True}
run_14 = cl.metropolis(log_density, starts, **settings, rng=1, names="log_odds")
ward.chart(run_14)

# %%
ward.review(14, diagnosis=..., repaired=...)

# %% [markdown]
# <details><summary>Answer</summary>
#
# **Improper posterior.** Read the scale of the axis. The likelihood tends to 1 as the log odds go to $-\infty$, so under a flat prior the posterior has infinite area, and there is nothing to converge to. The tuner keeps widening its steps. Use a proper prior. A uniform prior on $p$ has the density $p(1 - p)$ on the scale of the log odds, and $\log p$ is the log odds plus $\log(1 - p)$.
#
# ```diff
# -    return 10 * log_q
# +    return 10 * log_q + (log_odds + log_q) + log_q
# ```
#
# Try the flat prior without tuning, too. The run then looks just like one whose steps are too small, and `cl.diagnose` names no cause. It lists the candidates, and says how to tell them apart.
#
# **True error.** As it stood, the model had no mean or sd to find. With this prior, the exact mean and sd are $-2.93$ and $1.32$. The run gave $-3.82 \times 10^{18}$ and $4.41 \times 10^{18}$.
#
# </details>

# %% [markdown]
# ## What no diagnostic can see
#
# Every diagnostic looks only at the run itself. None can ask whether it agrees with the posterior that you meant. A mode that no chain finds, a faulty sampler, a missing Jacobian or Hastings term, a wrong likelihood and a mistake in the data can all pass every check.
#
# That is why `diagnose` says "no problem detected", and never "converged". The defences lie outside the run: scatter the starts widely, try your sampler on a target whose answer you know, and fit simulated data to see whether you recover the truth.

# %% [markdown]
# ## A strategy
#
# Suspect the settings, the starts and the code first, since they are the easiest to mend. When tuning does not help, suspect the model: a longer run cures none of its faults in any time that you would care to wait.
#
# | You see | Suspect | Try |
# | :-- | :-- | :-- |
# | a slope at the start only | too short a warmup | dropping more |
# | a slope to the very end | drift | starting nearer |
# | slow waves, high acceptance | small steps | a wider proposal, or tuning |
# | flat stretches, low acceptance | large steps | a narrower proposal, or tuning |
# | one flat line | a stuck chain | reading the density at that point |
# | bands of unequal width about one centre | unequal spread | checking that the chains share a target |
# | caterpillars at different levels | separate modes | longer steps, or another model |
# | the same, with two parameters exchanged | label switching | ordering the components |
# | slow waves in several parameters together | correlated parameters | standardising the predictors |
# | wandering that tuning makes worse | parameters that the data cannot tell apart (*not identified*), or a posterior of infinite area (*improper*) | a pairs plot, and proper priors |
# | sticking in one region, or divergences | a *funnel*: one parameter sets the spread of others | the non-centred form |
# | a good trace, but low ESS | too few draws | a longer run |
#
# `diagnose` names a cause only when the evidence rules out the others, and even then it can be mistaken. Change one thing at a time, and check again. Now judge some unlabelled runs in [18-X-4](../exercises/U18_exercises.ipynb#18-X-4), and test an AI assistant's judgement in [18-A-1](../exercises/U18_exercises.ipynb#18-A-1) and [18-A-2](../exercises/U18_exercises.ipynb#18-A-2).

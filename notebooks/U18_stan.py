# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3 (ipykernel)
#     language: python
#     name: python3
# ---

# %% [markdown]
# # The workflow in Stan
#
# This notebook takes the model of [chapter U18, section 9](U18_practice.ipynb#9.-The-workflow) through the same seven steps in [Stan](https://mc-stan.org). You write the model; Stan supplies the Jacobian, the gradient and a self-tuning version of HMC. It ends with [eight schools](#Eight-schools), on which even Stan needs your help.
#
# **To read it, you need nothing:** the outputs below are from a real run of Stan. **To run it,** you need CmdStan and its Python interface. With [micromamba](https://mamba.readthedocs.io) on Linux, in the project's folder:
#
# ```sh
# micromamba create -y -p ~/cmdstan -c conda-forge cmdstan=2.39
# .venv/bin/python -m pip install -c requirements.lock -e ".[stan]"
# CMDSTAN=~/cmdstan/bin/cmdstan python run.py
# ```
#
# [The Stan page](../docs/stan.md#Stan) has the details. Without CmdStan, the next cell stops and says so. Stan's draws differ between machines, so your last digits may not match these.

# %%
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import stats

import course_lib as cl
from course_lib import models, plots, posteriors, stan

stan.prepare()

# %% [markdown]
# ## Step 1: write and compile the model
#
# A Stan program is a file of named blocks.

# %%
print(Path("normal.stan").read_text(encoding="utf-8"))

# %% [markdown]
# - **`data`** declares what we will pass in, with types and sizes. Stan checks the bounds when it reads the data.
# - **`parameters`** declares what is to be sampled. Because of `<lower=0>`, Stan samples $\log\sigma$, adds the Jacobian, and reports $\sigma$: just what we did by hand. The bound also makes the prior a half-Cauchy.
# - **`model`** builds the log posterior. A line with `~` draws nothing. It adds a log density to a running total, and the last line adds one for each value of `y`. Stan's `normal` takes an sd, not a variance.
#
# Larger programs also use `transformed data` and `transformed parameters` for intermediate values, and `generated quantities` for functions of the draws, such as LD50 or predictions.
#
# Stan translates the program to C++ and compiles it. That takes about a minute, the first time only.

# %%
from cmdstanpy import CmdStanModel

model = CmdStanModel(stan_file="normal.stan")

# %% [markdown]
# ## Step 2: prepare the data
#
# The keys must be the names in the `data` block.

# %%
y = models.normal_data()
data = {"N": len(y), "y": y}

# %% [markdown]
# ## Step 3: sample
#
# Stan counts the warmup and the kept draws separately, and chooses scattered starts itself.

# %%
fit = model.sample(
    data,
    chains=4,
    parallel_chains=4,
    iter_warmup=2000,
    iter_sampling=5000,
    seed=42,
    show_progress=False,
)
print("fit.draws() has shape", fit.draws().shape)

# %% [markdown]
# Stan may warn that a scale parameter was 0. That is a wild step early in warmup, which it rejected; it matters only if it happens often.
#
# Stan's axes are (draw, chain, column), whereas ours begin with the chain. Pass `fit` itself to `course_lib`, and it will turn them round.
#
# ## Step 4: check the numbers
#
# First Stan's own table, then ours, from the same draws.

# %%
theirs = fit.summary(sig_figs=8).loc[["mu", "sigma"]]
theirs[["Mean", "MCSE", "StdDev", "5%", "50%", "95%", "ESS_bulk", "ESS_tail", "R_hat"]].round(3)

# %%
ours = cl.summary(fit)

np.testing.assert_allclose(ours["rhat"], theirs["R_hat"], rtol=1e-6)
np.testing.assert_allclose(ours["ess_bulk"], theirs["ESS_bulk"], rtol=1e-6)
ours.round(3)

# %% [markdown]
# R-hat and bulk ESS are the same. Tail ESS and MCSE can differ a little, since CmdStan computes them in a slightly different way from R's posterior package, which we follow. The ESS is close to the number of draws, far better than a random walk's. Stan makes three more checks, for divergences, for paths cut short at the maximum tree depth, and for too little change in energy (E-BFMI). `diagnose` includes them.

# %%
print("divergences in each chain:", fit.divergences)
assert cl.diagnose(fit).ok
cl.diagnose(fit)

# %% [markdown]
# ## Step 5: check the traces

# %%
for name, ax in zip(["mu", "sigma"], plots.row(2)):
    plots.trace(fit, name, title=f"The chains agree on {name}", ax=ax)
plots.show("For both parameters, Stan's four chains form one dense, level band.")

# %% [markdown]
# ## Step 6: plot the posterior

# %%
for name, ax in zip(["mu", "sigma"], plots.row(2)):
    plots.areas(fit, name, title=f"The posterior of {name}", ax=ax)
plots.show("The posteriors of mu and sigma, with their 95% highest-density intervals shaded.")

# %% [markdown]
# ## Step 7: summarise

# %%
low, high = cl.hdi(fit).T
estimates = {"EAP": ours["mean"], "MAP": cl.map_estimate(fit), "median": ours["median"]}
pd.DataFrame(estimates | {"HDI from": low, "HDI to": high}).round(3)

# %% [markdown]
# ## From R to Python
#
# | Task | In R | In Python |
# | :-- | :-- | :-- |
# | compile | `cmdstanr::cmdstan_model("normal.stan")` | `CmdStanModel(stan_file="normal.stan")` |
# | data | `list(N = length(y), y = y)` | `{"N": len(y), "y": y}` |
# | sample | `model$sample(data, chains = 4)` | `model.sample(data, chains=4)` |
# | draws | `fit$draws("mu")` | `fit.stan_variable("mu")`, with the chains joined |
# | summary | `fit$summary()` | `fit.summary()` or `cl.summary(fit)` |
# | sampler's checks | `fit$cmdstan_diagnose()` | `fit.diagnose()` or `cl.diagnose(fit)` |
# | trace | `bayesplot::mcmc_trace(draws)` | `plots.trace(fit, "mu")` |
# | ranks | `bayesplot::mcmc_rank_hist(draws)` | `plots.rank(fit, "mu")` |
# | autocorrelation | `bayesplot::mcmc_acf(draws)` | `plots.acf(fit, "mu")` |
# | density | `bayesplot::mcmc_areas(draws)`, with a central interval | `plots.areas(fit, "mu")`, with the HDI |
# | pairs | `bayesplot::mcmc_pairs(draws)` | `plots.pairs(fit, "mu", "sigma")` |
# | HDI | `bayestestR::hdi(x, ci = 0.95)` | `cl.hdi(fit, prob=0.95)` |
# | MAP | `bayestestR::map_estimate(x)` | `cl.map_estimate(fit)` |
#
# For more plots and for model comparison, Python users turn to [ArviZ](https://python.arviz.org). `cl.to_arviz` converts a fit, or any run of ours, in one call.

# %%
tree = cl.to_arviz(fit)
print(list(tree.posterior.data_vars), dict(tree.posterior.sizes))

# %% [markdown]
# ## Three samplers and the exact answer
#
# Finally we set Stan beside our own random walk and HMC, and beside integration on a grid. `models` holds the log posterior and the gradient that the chapter wrote out. The last two columns give each error in units of its Monte Carlo standard error.

# %%
starts = [[4, 0.5], [6, 1], [4, 1], [6, 0.5]]
log_posterior, gradient = models.normal_posterior()
runs = {
    "random walk": cl.metropolis(log_posterior, starts, 7000, warmup=2000, rng=42, tune=True),
    "HMC": cl.hmc(log_posterior, gradient, starts, 7000, [0.1, 0.035], 3, warmup=2000, rng=42),
}
draws = {"Stan": fit}
for name, run in runs.items():
    draws[name] = run.derive(lambda mu, eta: {"mu": mu, "sigma": np.exp(eta)})

# %%
exact = models.normal_exact()[["mean", "sd"]]
tables = {"grid": exact}
for name, x in draws.items():
    table = cl.summary(x)
    table["error of mean"] = (table["mean"] - exact["mean"]) / table["mcse_mean"]
    table["error of sd"] = (table["sd"] - exact["sd"]) / cl.mcse_sd(x)
    assert table[["error of mean", "error of sd"]].abs().max(axis=None) < 4
    tables[name] = table[["mean", "sd", "ess_bulk", "error of mean", "error of sd"]]
pd.concat(tables).round(3).astype(object).fillna("")

# %% [markdown]
# All three samplers agree with the grid to within their Monte Carlo error. They differ only in how many effective draws they make, and in how much of the work they leave to you.

# %% [markdown]
# ## Eight schools
#
# Does Stan's tuning cure the funnel of [Your own model, section 2](U18_models.ipynb#2.-Eight-schools)? Here is that model as one would first write it, in centred form.

# %%
print(Path("schools_centred.stan").read_text(encoding="utf-8"))

# %%
y = np.array([28, 8, -3, 7, -1, 1, 18, 12])
se = np.array([15, 10, 16, 11, 9, 11, 10, 18])
data = {"J": 8, "y": y, "se": se}
settings = {"chains": 4, "iter_sampling": 2500, "seed": 42, "show_progress": False}

centred = CmdStanModel(stan_file="schools_centred.stan").sample(data, **settings)
assert centred.divergences.sum() > 0
cl.diagnose(centred)

# %% [markdown]
# It does not. Stan tunes one step size for the whole posterior, and no one size suits a funnel. The cure is the same as before. The block `transformed parameters` computes `theta` from the sampled `z`, and saves it with the draws.

# %%
print(Path("schools_non_centred.stan").read_text(encoding="utf-8"))

# %% [markdown]
# Even this form may diverge once or twice at Stan's default settings. `adapt_delta` is the acceptance rate that the tuning aims at, $0.8$ by default, so raising it shortens the steps. That is the remedy for a few scattered divergences, but not for a crowd of them in a funnel's neck.

# %%
model = CmdStanModel(stan_file="schools_non_centred.stan")
non_centred = model.sample(data, adapt_delta=0.99, **settings)
cl.diagnose(non_centred)

# %%
fits = {"Centred: divergences at the neck": centred, "Non-centred: the whole funnel": non_centred}
for (title, fit), ax in zip(fits.items(), plots.row(2, 3.6, sharex=True, sharey=True)):
    plots.pairs(fit, "theta[1]", "tau", title=title, ax=ax).set_yscale("log")
plots.show("The centred draws stop at a crowd of divergences. The non-centred ones go far below.")

# %% [markdown]
# Stan counts from 1, so `theta[1]` is the first school. Both pictures show the same two quantities, and only the second run has reached the funnel's neck. It agrees with the exact answer.

# %%
exact = posteriors.hierarchy(y, se, 5, stats.halfcauchy(scale=5).logpdf)
print(f"P(tau < 1): exact {exact['tau'].expect(lambda tau: tau < 1):.2f}")
for label, fit in [("centred", centred), ("non-centred", non_centred)]:
    print(f"{label:>17} {np.mean(fit.stan_variable('tau') < 1):.2f}")

table = posteriors.compare(
    non_centred, {"mu": exact["mu"], "tau": exact["tau"], "theta[1]": exact["theta[0]"]}
)
assert table[["error of mean", "error of sd"]].abs().max(axis=None) < 4
table

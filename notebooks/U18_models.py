# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3 (ipykernel)
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Your own model
#
# [Chapter U18](U18_practice.ipynb) fitted models with two parameters, and its recipe worked at the first try. On your own data it may not. Each of the first five sections here meets one obstacle, shows its sign, and removes it. Sections 6 and 7 are templates to copy.
#
# | If your model has | Read |
# | :-- | :-- |
# | predictors | [1. A regression](#1.-A-regression), then [6. A template](#6.-A-template) |
# | groups, each with its own parameter | [2. Eight schools](#2.-Eight-schools), then [7. A template with groups](#7.-A-template-with-groups) |
# | a discrete parameter | [3. A change point](#3.-A-change-point) |
# | hidden classes | [4. A mixture](#4.-A-mixture) |
# | code that you have just written | [5. Testing a sampler](#5.-Testing-a-sampler) |
#
# The data are real, and come with the course. The models are just small enough for the module `posteriors` to solve them without sampling, so we can check every result. As before, $N(m, v)$ takes a variance, and code takes an sd. Priors that are listed together are independent.
#
# <span data-site="">Run the cell below first. After it, each section can be run on its own. Change `SEED` to see which of the results are chance.</span>

# %%
import math

import numpy as np
import pandas as pd
from scipy import special, stats

import course_lib as cl
from course_lib import models, plots, posteriors

SEED = 42

# %% [markdown]
# ## 1. A regression
#
# How does ozone depend on the weather? The data are daily readings in New York, from May to September 1973 (Chambers, Cleveland, Kleiner and Tukey 1983): ozone in parts per billion (ppb), sunshine in langleys, wind in miles an hour, and temperature in °F. One missing value would make the whole log posterior NaN, so we keep the complete days.

# %%
air = pd.read_csv(models.DATA / "ozone.csv").dropna()
predictors = ["sun", "wind", "temperature"]
X, y = air[predictors].to_numpy(float), air["ozone"].to_numpy(float)

air[["ozone", *predictors]].agg(["count", "mean", "std", "min", "max"]).round(1)

# %% [markdown]
# The model has an intercept $a$, a vector of slopes $b$, and the sd $\sigma$ of what they leave unexplained. One number, $s$, sets the width of all the priors:
#
# $$y_i \sim N(a + x_i \cdot b,\ \sigma^2), \qquad a, b_j \sim N(0, s^2), \qquad \sigma \sim \text{Exponential with mean } s.$$
#
# A sampler wants one flat vector, so the log posterior begins by taking it apart. As in the chapter, we sample $\eta = \log\sigma$ and add the log Jacobian, $\eta$.


# %%
def regression(X, y, s):
    def log_posterior(theta):
        a, b, eta = theta[0], theta[1:-1], theta[-1]
        sigma = np.exp(eta)
        residuals = y - a - X @ b
        log_likelihood = -len(y) * eta - residuals @ residuals / (2 * sigma**2)
        log_prior = -(a**2 + b @ b) / (2 * s**2) - sigma / s
        return log_likelihood + log_prior + eta

    return log_posterior


# %% [markdown]
# ### The obstacle: raw predictors
#
# Take the data as they come, a vague prior with $s = 100$, and the chapter's recipe. Each of the four chains needs a start for each of the five parameters. Like Stan, we scatter them between $-2$ and $2$.

# %%
rng = np.random.default_rng(SEED)
starts, names = rng.uniform(-2, 2, size=(4, 5)), ["a", *predictors, "eta"]
raw = cl.metropolis(
    regression(X, y, 100), starts, 7000, warmup=2000, rng=rng, tune=True, names=names
)
cl.diagnose(raw)

# %%
left, right = plots.row(2)
plots.trace({"a": raw["a"]}, title="The chains disagree on the intercept", ax=left)
plots.pairs(raw, "a", "temperature", title="Each covers part of a narrow ridge", ax=right)
right.set(xlabel="intercept, a", ylabel="slope of temperature")
plots.show("Four traces at different levels, and their draws strung along one thin, falling line.")

# %% [markdown]
# Two things defeat the tuner. The intercept is the ozone at 0 °F with no sun or wind, far from any day in the data, so a small change of slope must be offset by a large change of intercept: that is the ridge. And the parameters' sds differ a thousandfold, while the tuner begins with one width for all. It learns the posterior's shape from the chain's own path, and this chain hardly moves.
#
# ### The cure: standardise
#
# To **standardise** (標準化) a variable, subtract its mean and divide by its sd. Subtracting makes the intercept belong to an average day, which removes the ridge. Dividing makes all the slopes of a similar size. We standardise $y$ too. A slope of 1 now means that one sd of the predictor moves ozone by a whole sd, which would be a very strong effect. So we can also replace the vague prior by one with $s = 1$, which is wide whatever the units were.
#
# Is it a sensible one? A **prior predictive check** (事前予測チェック) draws parameters from the prior, simulates data from them, and asks whether such data could occur.


# %%
def standardise(x):
    return (x - x.mean(axis=0)) / x.std(axis=0)


def simulate_from_prior(X, s, rng):
    a, b, sigma = rng.normal(0, s), rng.normal(0, s, X.shape[1]), rng.exponential(s)
    return rng.normal(a + X @ b, sigma)


vague = np.array([simulate_from_prior(X, 100, rng) for _ in range(1000)])
scaled = np.array([simulate_from_prior(standardise(X), 1, rng) for _ in range(1000)])
for label, ozone in [("raw, s = 100", vague), ("standardised, s = 1", y.mean() + y.std() * scaled)]:
    low, high = np.quantile(ozone, [0.05, 0.95])
    print(f"{label:20} 90% of simulated days have from {low:.0f} to {high:.0f} ppb")

# %% [markdown]
# The vague prior was far from innocent: it expects hundreds of times the ozone of the worst day. The new one is wider than the truth, as a prior should be, but of the right order. That is partly by construction, since it borrows the data's mean and sd; if you know the scale beforehand, use that instead. It also allows negative ozone, to which we shall return.
#
# The draws will be in standard units. To return to the data's units, write the model out with the data's means and sds, and collect terms:
#
# $$\text{slope}_j = b_j\, \frac{\text{sd}(y)}{\text{sd}(x_j)}, \qquad \text{intercept} = \bar y + \text{sd}(y)\, a - \sum_j \text{slope}_j\, \bar x_j, \qquad \text{sigma} = \text{sd}(y)\, e^\eta.$$
#
# `derive` does this to every draw. Its function gets one (chain, draw) array for each parameter, in order.


# %%
def fit_regression(X, y, rng):
    def in_own_units(a, *rest):
        b, eta = np.stack(rest[:-1], axis=-1), rest[-1]  # b is (chain, draw, predictor)
        slopes = b * y.std() / X.std(axis=0)
        intercept = y.mean() + y.std() * a - slopes @ X.mean(axis=0)
        return {"intercept": intercept, "slope": slopes, "sigma": y.std() * np.exp(eta)}

    log_posterior = regression(standardise(X), standardise(y), 1)
    starts = rng.uniform(-2, 2, size=(4, X.shape[1] + 2))
    run = cl.metropolis(log_posterior, starts, 10_000, warmup=2000, rng=rng, tune=True)
    return run.derive(in_own_units)


linear = fit_regression(X, y, rng)
cl.diagnose(linear)

# %% [markdown]
# A **conjugate prior** (共役事前分布) is one whose posterior is a law of the same family as itself. For a given $\sigma$, our normal prior is conjugate, so the coefficients have a normal posterior with a known formula. That leaves only a sum over $\sigma$. The table gives each error in units of its MCSE, and beyond 4 we would suspect a bug.

# %%
sd = y.std()
exact = posteriors.regression(X, y, [y.mean(), 0, 0, 0], sd, stats.expon(scale=sd).logpdf)
posteriors.compare(linear, exact)

# %% [markdown]
# ### Is the model any good?
#
# The sampler is right, but that says nothing for the model. A **posterior predictive check** (事後予測チェック) simulates one new data set from each of many posterior draws. If the model is good, the real data look like one more of these *replicates*. As a rival, we fit the same regression to the logarithm of ozone.


# %%
def replicate(posterior, X, rng, n=1000):
    chain, draw = (rng.integers(length, size=n) for length in posterior["sigma"].shape)
    a, b, sigma = (posterior[name][chain, draw] for name in ["intercept", "slope", "sigma"])
    return rng.normal(a[:, None] + b @ X.T, sigma[:, None])  # a row for each replicate


logged = fit_regression(X, np.log(y), rng)
replicates = {"ozone": replicate(linear, X, rng), "log ozone": np.exp(replicate(logged, X, rng))}
cl.diagnose(logged)

# %%
titles = ["Ozone: days with less than none", "Log ozone: the right shape"]
for y_rep, title, ax in zip(replicates.values(), titles, plots.row(2, sharey=True)):
    for one in y_rep[:30]:
        ax.ecdf(one, color=plots.DRAWS, alpha=0.25, linewidth=1)
    ax.ecdf(y, color=plots.EXACT, linewidth=2, label="data")
    ax.lines[0].set_label("replicates")
    ax.set(title=title, xlabel="ozone, in ppb", ylabel="share of days below", xlim=(-60, 200))
    ax.legend(loc="lower right")
plots.show("The first model's replicates reach well below 0. The second's follow the data.")

# %% [markdown]
# To put a number on it, choose a feature of the data, and find the share of replicates in which it is at least as large. A share near 0 or 1 marks a feature that the model cannot reproduce. The mean and the sd would be poor choices, since this model has a parameter to fit each.

# %%
features = {"smallest": np.min, "median": np.median, "largest": np.max, "skewness": stats.skew}
shares = {
    model: [np.mean(feature(y_rep, axis=1) >= feature(y)) for feature in features.values()]
    for model, y_rep in replicates.items()
}
pd.DataFrame(shares, index=list(features))

# %% [markdown]
# The first model passed every diagnostic, and is a poor model: it predicts negative ozone, and misses the skew altogether. The second is much better, though not perfect. It is a little too skewed, and almost never makes a day as clean as the cleanest, which had 1 ppb. The logarithm goes a little too far, and we would next try the cube root.
#
# **Remember:** standardise the predictors, simulate from the prior before you fit, and simulate from the posterior afterwards. Try [18-M-1](../exercises/U18_models_exercises.ipynb#18-M-1).

# %% [markdown]
# ## 2. Eight schools
#
# Eight schools each tested a coaching programme for an entrance exam (Rubin 1981). School $j$ estimated its effect as $y_j$ points, with a known standard error. Is the first school's programme really worth 28 points? The others' results suggest that it was lucky.
#
# A **hierarchical model** (階層モデル) lets the schools inform one another. Each has its own true effect $\theta_j$, and these come from a common law, whose mean $\mu$ and sd $\tau$ are unknown too:
#
# $$y_j \sim N(\theta_j, \text{se}_j^2), \qquad \theta_j \sim N(\mu, \tau^2), \qquad \mu \sim N(0, 5^2), \qquad \tau \sim \text{Cauchy}(0, 5) \text{ with } \tau > 0.$$
#
# With ten parameters, we turn to HMC. We sample $\eta = \log\tau$. Each $\theta_j$'s density has a factor $1/\tau$, which is no constant here, and so gives the term $-8\eta$.

# %%
y = np.array([28, 8, -3, 7, -1, 1, 18, 12])
se = np.array([15, 10, 16, 11, 9, 11, 10, 18])


def centred(x):
    mu, eta, theta = x[0], x[1], x[2:]
    tau = math.exp(eta)
    log_likelihood = -np.sum(((y - theta) / se) ** 2) / 2
    log_schools = -8 * eta - np.sum(((theta - mu) / tau) ** 2) / 2
    return log_likelihood + log_schools - (mu / 5) ** 2 / 2 - math.log1p((tau / 5) ** 2) + eta


def centred_gradient(x):
    mu, eta, theta = x[0], x[1], x[2:]
    tau = math.exp(eta)
    pull = (theta - mu) / tau**2
    d_mu = pull.sum() - mu / 25
    d_eta = -8 + (pull * (theta - mu)).sum() - 2 * tau**2 / (25 + tau**2) + 1
    return np.concatenate([[d_mu, d_eta], (y - theta) / se**2 - pull])


# %% [markdown]
# ### The obstacle: a funnel
#
# `cl.hmc` compares the gradient with the log posterior before it starts, so a slip in the calculus gives an error, and not a run that is mysteriously slow. Each step size below is about a fifth of that parameter's posterior sd. [Section 7](#7.-A-template-with-groups) shows how to find such sizes.

# %%
rng = np.random.default_rng(SEED)
starts, steps = rng.uniform(0, 2, size=(4, 10)), [0.6, 0.2] + [1.0] * 8
names = ["mu", "log tau", *(f"theta[{j}]" for j in range(8))]
first = cl.hmc(centred, centred_gradient, starts, 1200, steps, 10, warmup=200, rng=rng, names=names)
cl.diagnose(first)

# %%
plots.pair_grid(
    first, ["mu", "theta[0]", "log tau"], title="Centred: paths diverge where tau is small"
)
plots.show(
    "Against log tau, theta[0] forms a funnel, with the divergences crowded at its lower end."
)

# %% [markdown]
# Look at the bottom row. When $\tau$ is large, the $\theta_j$ roam widely. When it is small, they must all lie within about $\tau$ of $\mu$. The posterior is a *funnel*, and no single step size suits both its mouth and its neck. Each cross is a point from which a path diverged. They crowd where the neck begins, and the chains never go further down. So this run is biased as well as slow, and smaller steps would only move the barrier a little lower.
#
# ### The cure: do not centre
#
# Write $\theta_j = \mu + \tau z_j$ with $z_j \sim N(0, 1)$, and sample the $z_j$. This is the same model in **non-centred** (非中心化) form. In the prior, the $z_j$ have the same spread whatever $\tau$ is, so the neck is gone. The term $-8\eta$ goes too, since we state the prior of the $z_j$ directly. Put another way, the change from $\theta$ to $z$ has the Jacobian $\tau^8$, which cancels it.


# %%
def non_centred(x):
    mu, eta, z = x[0], x[1], x[2:]
    tau = math.exp(eta)
    log_likelihood = -np.sum(((y - mu - tau * z) / se) ** 2) / 2
    return log_likelihood - np.sum(z**2) / 2 - (mu / 5) ** 2 / 2 - math.log1p((tau / 5) ** 2) + eta


def non_centred_gradient(x):
    mu, eta, z = x[0], x[1], x[2:]
    tau = math.exp(eta)
    d_theta = (y - mu - tau * z) / se**2  # the log likelihood's slope in each theta
    d_mu = d_theta.sum() - mu / 25
    d_eta = tau * (d_theta * z).sum() - 2 * tau**2 / (25 + tau**2) + 1
    return np.concatenate([[d_mu, d_eta], tau * d_theta - z])


# %%
def effects(mu, eta, *z):
    tau = np.exp(eta)
    return {"mu": mu, "tau": tau, "theta": np.stack([mu + tau * each for each in z], axis=-1)}


steps, names = [0.6, 0.2] + [0.2] * 8, ["mu", "log tau", *(f"z[{j}]" for j in range(8))]
second = cl.hmc(non_centred, non_centred_gradient, starts, 1700, steps, 10, 200, rng, names=names)
posterior = second.derive(effects)
cl.diagnose(posterior)

# %%
left, right = plots.row(2, sharey=True)
plots.pairs(first, "theta[0]", "log tau", title="Centred: the neck is never entered", ax=left)
plots.pairs(second, "z[0]", "log tau", title="Non-centred: there is no neck", ax=right)
plots.show("The centred draws stop short near log tau = 0; the non-centred ones go far below.")

# %% [markdown]
# Given $\tau$, this model is normal throughout, so the exact answer again needs only a sum over one parameter. It shows how much of the posterior the first run missed.

# %%
exact = posteriors.hierarchy(y, se, 5, stats.halfcauchy(scale=5).logpdf)

print(f"P(tau < 1): exact {exact['tau'].expect(lambda tau: tau < 1):.2f}")
for label, run in [("centred", first), ("non-centred", second)]:
    print(f"{label:>16} {np.mean(run['log tau'] < 0):.2f}, with {run.divergences} divergences")
posteriors.compare(posterior, exact)

# %% [markdown]
# A *forest plot* shows many parameters at once, each as an interval. School A is `theta[0]`.

# %%
ax = plots.row(1, 3.8)
ax.plot(y, range(8), "D", color=plots.PROPOSAL, label="the school's own estimate")
ax.axvline(posterior["mu"].mean(), color=plots.GREY, label="mean of mu")
plots.forest(
    posterior, "theta", labels="ABCDEFGH", title="Every school is pulled towards mu", ax=ax
)
ax.set(xlabel="effect of coaching, in points", ylabel="school")
plots.show(
    "Eight overlapping intervals centred near 5, though the raw estimates run from −3 to 28."
)

best = posterior["theta"].argmax(axis=-1)
print(f"P(school A has the largest effect) = {np.mean(best == 0):.2f}")

# %% [markdown]
# The pull towards the common mean is called **shrinkage** (縮小). It is strong here, because the estimates differ no more than their standard errors would explain. School A's 28 points shrink to about 6, and it is probably not the best school at all. Our prior for $\mu$ also pulls towards 0: with flat priors, which many books use, A gets about 11.
#
# The non-centred form suits groups with little data each, which is the usual case. When every group's own data fix its $\theta_j$ far more tightly than $\tau$ does, the centred form is the better one.
#
# **Remember:** never ignore divergences. Plot them against the log of each scale, and if they gather at one end, change the form. Try [18-M-2](../exercises/U18_models_exercises.ipynb#18-M-2), and see [Stan meet the same funnel](U18_stan.ipynb#Eight-schools).

# %% [markdown]
# ## 3. A change point
#
# When did British coal mines become safer? Jarrett (1979) lists the explosions that killed ten or more, from 1851 to early 1962, which we count as a whole year. Following Carlin, Gelfand and Smith (1992), suppose that the yearly count has one rate for the first $k$ of the $n$ years, and another after the **change point** (変化点):
#
# $$y_t \sim \text{Poisson}(\lambda_1) \text{ for } t \le k, \qquad y_t \sim \text{Poisson}(\lambda_2) \text{ for } t > k.$$
#
# The law $\text{Gamma}(a, b)$, with shape $a$ and rate $b$, has the density $b^a \lambda^{a - 1} e^{-b\lambda} / \Gamma(a)$. Each $\lambda$ has the prior $\text{Gamma}(\alpha, 1)$ with $\alpha = 2$, and $k$ is uniform on $1, \dots, n - 1$. With $S_k = y_1 + \dots + y_k$, the posterior is proportional to
#
# $$\lambda_1^{\alpha + S_k - 1} e^{-(1 + k)\lambda_1} \cdot \lambda_2^{\alpha + S_n - S_k - 1} e^{-(1 + n - k)\lambda_2}.$$
#
# ### The obstacle: a discrete parameter
#
# Here are the data, and the log posterior as the change moves through them, with the rates held at 3 and 1.

# %%
coal = pd.read_csv(models.DATA / "coal.csv")
years, y = coal["year"].to_numpy(), coal["disasters"].to_numpy()
n, ks, S = len(y), np.arange(1, len(y)), np.append(0, np.cumsum(y))  # S[k] sums the first k years


def log_p_of_k(early, late):  # for every k at once, up to a constant
    return S[ks] * np.log(early / late) - ks * (early - late)


left, right = plots.row(2)
left.bar(years, y, width=1, color=plots.GREY)
left.set(title=f"{y.sum()} disasters in {n} years", xlabel="year", ylabel="disasters")
right.step(years[ks - 1][25:55], log_p_of_k(3, 1)[25:55], where="post", color=plots.EXACT)
right.set(title="A staircase has no useful slope", xlabel="last early year", ylabel="log posterior")
plots.show("The counts fall around 1890. The log posterior is a staircase with several peaks.")

# %% [markdown]
# There is nothing between one $k$ and the next. HMC has no slope to follow, and `cl.metropolis` would propose $k = 40.37$. Stan has no discrete parameters at all.
#
# ### The cure: Gibbs
#
# The [Gibbs sampler](11_1_theory.ipynb#7.-The-Gibbs-sampler) redraws each parameter from its **full conditional** (完全条件付き分布), its law given the data and all the others. To find one, keep only the factors of the posterior that hold that parameter, and recognise what is left. For each rate, what is left has the form $\lambda^{a - 1} e^{-b\lambda}$ of a gamma density:
#
# $$\lambda_1 \mid \text{rest} \sim \text{Gamma}(\alpha + S_k,\ 1 + k), \qquad \lambda_2 \mid \text{rest} \sim \text{Gamma}(\alpha + S_n - S_k,\ 1 + n - k).$$
#
# For $k$, what is left is $(\lambda_1/\lambda_2)^{S_k}\, e^{-k(\lambda_1 - \lambda_2)}$, whose log we have just plotted. It belongs to no named family, and need not: we compute it for every $k$, divide by the sum, and draw. `special.softmax` turns logs into such probabilities without overflow.
#
# Each function below gets the whole state, $(\lambda_1, \lambda_2, k, \alpha)$, and returns its own part. Given $k$, the two rates are independent, so one function draws them together, as a *block*. Beware that NumPy's `gamma` takes a *scale*, which is one over the rate.


# %%
def draw_rates(x, rng):
    k, alpha = x[2], x[3]
    early = rng.gamma(alpha + S[k], 1 / (1 + k))
    late = rng.gamma(alpha + S[n] - S[k], 1 / (1 + n - k))
    return early, late


def draw_k(x, rng):
    return rng.choice(ks, p=special.softmax(log_p_of_k(x[0], x[1])))


def keep_alpha(x, rng):
    return 2


def quantities(early, late, k, alpha):
    return {"early": early, "late": late, "year": 1850 + k, "alpha": alpha}


starts = [[1, 1, k, 2] for k in [10, 40, 70, 100]]
run = cl.gibbs([draw_rates, draw_k, keep_alpha], starts, 2200, warmup=200, rng=SEED)
posterior = run.derive(quantities)
cl.diagnose(posterior)

# %% [markdown]
# For now, $\alpha$ is a constant. Nothing needed tuning, and $k$ can leap from one peak to another in a single step. For the exact answer, integrate the rates out with $\int_0^\infty \lambda^{a-1} e^{-b\lambda}\, d\lambda = \Gamma(a)/b^a$. That leaves one term for each $k$.

# %%
a_1, a_2 = 2 + S[ks], 2 + S[n] - S[ks]
log_terms = (
    special.gammaln(a_1) - a_1 * np.log(1 + ks) + special.gammaln(a_2) - a_2 * np.log(1 + n - ks)
)
law = stats.rv_discrete(values=(1850 + ks, special.softmax(log_terms)))

ax = plots.row(1, 3)
plots.histogram(
    posterior, law, "year", window=(1880, 1902), title="The change came about 1890", ax=ax
)
ax.set_xlabel("last year of the early rate")
plots.show(
    "The draws of the year match the exact probabilities, with a peak at 1891 and a bump at 1896."
)
posteriors.compare(posterior, posteriors.change_point(years, y, shape=2))

# %% [markdown]
# ### A Metropolis step inside the sweep
#
# We chose $\alpha = 2$ rather freely. Let it be unknown instead, with an exponential prior of mean 2. The factors that hold it are its prior and the two gamma densities, whose constant $1/\Gamma(\alpha)$ now matters:
#
# $$p(\alpha \mid \text{rest}) \propto e^{-\alpha/2}\, (\lambda_1\lambda_2)^{\alpha - 1} / \Gamma(\alpha)^2.$$
#
# No library draws from that. But an update need only leave the full conditional unchanged, and one Metropolis step does so. After a rejection it returns the current value.


# %%
def step_alpha(x, rng):
    def log_conditional(alpha):
        if alpha <= 0:
            return -np.inf
        return -alpha / 2 + (alpha - 1) * np.log(x[0] * x[1]) - 2 * math.lgamma(alpha)

    proposal = rng.normal(x[3], 2)
    log_r = log_conditional(proposal) - log_conditional(x[3])
    return proposal if np.log(rng.random()) < log_r else x[3]


run = cl.gibbs([draw_rates, draw_k, step_alpha], starts, 2700, warmup=200, rng=SEED)
posterior = run.derive(quantities)
print(cl.diagnose(posterior))
posteriors.compare(posterior, posteriors.change_point(years, y, stats.expon(scale=2).logpdf))

# %% [markdown]
# Both values of the conditional are computed afresh in each sweep, since the rates have changed since the last. The year and the rates have hardly moved: the data are content with an $\alpha$ near 2.
#
# **Remember:** draw a discrete parameter from its full conditional, and where a conditional has no name, take a Metropolis step on it. Try [18-M-3](../exercises/U18_models_exercises.ipynb#18-M-3).

# %% [markdown]
# ## 4. A mixture
#
# The geyser Old Faithful makes its visitors wait either about 55 minutes or about 80 (Härdle 1991). How often is the wait a short one? Nobody labelled the waits, so we use a **mixture model** (混合モデル). Each wait has a hidden label, which is 1 with probability $w$ and otherwise 2, and is normal with that label's mean:
#
# $$y_i \sim N(\mu_{\text{label}_i}, \sigma^2), \qquad w \sim \text{Beta}(2, 2), \qquad \mu_1, \mu_2 \sim N(70, 20^2), \qquad \sigma \sim \text{Exponential with mean } 10.$$
#
# That is one discrete parameter for every wait. But we need not sample them, for we can **marginalise** (周辺化) them, which is to sum them out. With $N(y \mid m, v)$ for the normal density at $y$,
#
# $$p(y_i \mid w, \mu_1, \mu_2, \sigma) = w\, N(y_i \mid \mu_1, \sigma^2) + (1 - w)\, N(y_i \mid \mu_2, \sigma^2).$$
#
# `np.logaddexp` adds two terms that are given as logs. The weight lies between 0 and 1, so we sample its *logit*, $u = \log\frac{w}{1 - w}$. The inverse is `special.expit`, and the Jacobian is $dw/du = w(1 - w)$. The density of $\text{Beta}(a, b)$ is proportional to $w^{a-1}(1 - w)^{b-1}$, so by coincidence our prior gives the same factor again.

# %%
waits = pd.read_csv(models.DATA / "geyser.csv")["waiting"].to_numpy(float)


def log_mixture(theta, y=waits):
    u, mu_1, mu_2, eta = theta
    log_w, log_rest, sigma = special.log_expit(u), special.log_expit(-u), np.exp(eta)
    first = log_w - ((y - mu_1) / sigma) ** 2 / 2
    second = log_rest - ((y - mu_2) / sigma) ** 2 / 2
    log_likelihood = np.logaddexp(first, second).sum() - len(y) * eta
    log_prior = log_w + log_rest - ((mu_1 - 70) ** 2 + (mu_2 - 70) ** 2) / (2 * 20**2) - sigma / 10
    return log_likelihood + log_prior + (log_w + log_rest) + eta  # with two Jacobians


# %% [markdown]
# ### The obstacle: the labels switch
#
# We run four chains on all the waits, and one chain on the first ten alone.

# %%
starts = [[0, 50, 90, 2], [0, 90, 50, 2], [1, 60, 75, 1.5], [-1, 75, 60, 1.5]]
names = ["u", "mu_1", "mu_2", "eta"]
run = cl.metropolis(log_mixture, starts, 4000, warmup=1500, rng=SEED, tune=True, names=names)
cl.diagnose(run)

# %%
widths = [0.5, 4, 4, 0.25]
few = cl.metropolis(
    lambda x: log_mixture(x, waits[:10]), starts[:1], 6000, widths, 0, SEED, names=names
)

left, right = plots.row(2, sharey=True)
plots.trace(
    {"mu_1": run["mu_1"]}, title=f"{len(waits)} waits: each chain keeps its labels", ax=left
)
plots.trace({"mu_1": few["mu_1"]}, title="10 waits: they switch within a chain", ax=right)
plots.show(
    "On the left, two chains stay at 55 and two at 80. On the right, one chain jumps between the two."
)
print(f"The mean of all the draws of mu_1 is {run['mu_1'].mean():.0f} minutes.")

# %% [markdown]
# Swap $\mu_1$ with $\mu_2$, and $w$ with $1 - w$, and neither the likelihood nor the prior changes. So the posterior has two modes that are mirror images. This is **label switching** (ラベルスイッチング). A longer run is no cure. Even a perfect sampler would give both means the same posterior, with a peak at each group, and a mean that describes neither. The fault is in the question: "component 1" means nothing until we say which that is.
#
# ### The cure: order the means
#
# Let component 1 be the shorter. To enforce $\mu_1 < \mu_2$, sample $\delta = \log(\mu_2 - \mu_1)$ in place of $\mu_2$. Then $\mu_2 = \mu_1 + e^\delta$, and the log Jacobian is $\delta$. Since our priors treat the two components alike, this keeps one of the two mirror images and changes nothing else.


# %%
def log_ordered(theta):
    u, mu_1, delta, eta = theta
    return log_mixture([u, mu_1, mu_1 + np.exp(delta), eta]) + delta


def components(u, mu_1, delta, eta):
    return {
        "w": special.expit(u),
        "short": mu_1,
        "long": mu_1 + np.exp(delta),
        "sigma": np.exp(eta),
    }


starts = [[0, 50, 3.7, 2], [1, 60, 2.7, 1.5], [-1, 45, 3.5, 2], [0, 60, 3.4, 1.5]]
widths = [0.1, 1, 0.05, 0.05]  # a rough guess at each sd gives the tuner a start
run = cl.metropolis(log_ordered, starts, 9000, widths, warmup=3000, rng=SEED, tune=True)
posterior = run.derive(components)
print(cl.diagnose(posterior))
posteriors.compare(posterior, posteriors.geyser(waits))

# %% [markdown]
# The exact values come from a grid in four dimensions, which is about as far as grids go. A little over a third of the waits are short.
#
# The labels are not lost. For each draw, Bayes' rule gives the chance that a wait of a given length is of the short kind, and we average that over the draws.

# %%
w, short, long, sigma = (posterior[name][:, ::50].reshape(-1, 1) for name in posterior.names)
minutes = np.arange(38, 103)
first, second = (
    w * stats.norm.pdf(minutes, short, sigma),
    (1 - w) * stats.norm.pdf(minutes, long, sigma),
)
chance = np.mean(first / (first + second), axis=0)

left, right = plots.row(2)
left.hist(waits, np.arange(39.5, 100, 3), density=True, color=plots.GREY)
left.plot(minutes, (first + second)[::16].T, color=plots.DRAWS, alpha=0.25, linewidth=1)
left.set(
    title="Densities from the posterior fit the data", xlabel="wait, in minutes", ylabel="density"
)
right.plot(minutes, chance)
right.set(title="Few waits are in doubt", xlabel="wait, in minutes", ylabel="P(the short kind)")
plots.show(
    "Thirty two-humped curves follow the histogram. The chance of the short kind falls near 67."
)
print(f"A wait of 65 minutes is of the short kind with probability {chance[minutes == 65][0]:.2f}.")

# %% [markdown]
# Ordering works when the components differ clearly in the parameter that you order. It removes only the mirror images. A mixture can have other modes too, such as one in which a component is empty, so start the means within the data, and compare several chains.
#
# **Remember:** sum discrete labels out, and give the components an order. Try [18-M-4](../exercises/U18_models_exercises.ipynb#18-M-4).

# %% [markdown]
# ## 5. Testing a sampler
#
# Your own model will have no exact answer beside it. How will you know that your code is right? Take a small model, a Poisson rate with the prior $\text{Gamma}(2, 1)$, sampled as $\eta = \log\lambda$. Here is a sampler for it, with a switch for each of two common bugs: leaving out the Jacobian, and not repeating the current point after a rejection.


# %%
def sample_rate(y, n_draws, rng, jacobian=True, repeats=True):
    total, n = int(y.sum()), len(y)

    def log_posterior(eta):
        rate = math.exp(eta)
        return (total * eta - n * rate) + (eta - rate) + (eta if jacobian else 0)

    eta, width, draws = math.log((total + 1) / n), 4 / math.sqrt(total + 2), []
    while len(draws) < 50 + n_draws:
        proposal = eta + width * rng.standard_normal()
        accept = -rng.standard_exponential() < log_posterior(proposal) - log_posterior(eta)
        if accept:
            eta = proposal
        if accept or repeats:
            draws.append(eta)
    return np.exp(draws[50:])  # after a warmup of 50


bugs = {"correct": {}, "no Jacobian": {"jacobian": False}, "no repeats": {"repeats": False}}

# %% [markdown]
# ### The obstacle: wrong answers that look healthy
#
# The last three years of the coal record had 1, 0 and 1 disasters. For those counts the posterior is $\text{Gamma}(4, 4)$, with mean 1 and sd $0.5$.

# %%
rng = np.random.default_rng(SEED)
for label, bug in bugs.items():
    chains = np.array([sample_rate(np.array([1, 0, 1]), 10_000, rng, **bug) for _ in range(4)])
    mean, sd, ok = chains.mean(), chains.std(), cl.diagnose(chains).ok
    print(f"{label:12} mean {mean:.2f}, sd {sd:.2f}; passes every diagnostic: {ok}")

# %% [markdown]
# Both faulty samplers converge perfectly well, to the wrong distribution. The diagnostics compare chains with each other, and all the chains share the bug.
#
# ### The cure: simulate the truth
#
# Draw a parameter $\tilde\theta$ from the prior, and then data $y$ from the model. The pair has the density $p(\tilde\theta)\, p(y \mid \tilde\theta)$, which is also $p(y)\, p(\tilde\theta \mid y)$. So given $y$, the true value $\tilde\theta$ is itself a draw from the posterior. Put it among $L$ independent draws from a correct sampler, and it is equally likely to stand in any place. Its *rank*, the number of draws below it, is uniform on $0, \dots, L$.
#
# **Simulation-based calibration** (シミュレーションに基づく較正), or SBC, repeats this many times and looks at the ranks (Cook, Gelman and Rubin 2006; Talts, Betancourt, Simpson, Vehtari and Gelman 2018). The draws must be nearly independent, so we keep only every 15th. The simulation must share no code with the log posterior, or it could share its bugs.


# %%
def one_rank(rng, bug):
    truth = rng.gamma(2, 1)  # 1. a parameter from the prior
    y = rng.poisson(truth, size=3)  # 2. data from the model
    draws = sample_rate(y, 9 * 15, rng, **bug)[::15]  # 3. nine draws from the sampler
    return np.sum(draws < truth)  # 4. the rank, from 0 to 9


ranks = {label: [one_rank(rng, bug) for _ in range(3000)] for label, bug in bugs.items()}

# %% [markdown]
# **Predict, then look.** Without the Jacobian the draws are too low. Without the repeats they are too widely spread. What shape will each histogram of ranks have?

# %%
band = stats.binom(3000, 1 / 10).interval(0.99)
for (label, found), ax in zip(ranks.items(), plots.row(3, 3, sharey=True)):
    counts = np.bincount(found, minlength=10)
    ax.axhspan(*band, color=plots.GREY, alpha=0.4, linewidth=0)
    ax.bar(range(10), counts, color=plots.DRAWS, alpha=0.7)
    ax.set(title=label, xlabel="rank of the true value", ylabel="simulations", xticks=[0, 3, 6, 9])
    ax.label_outer()
    print(f"{label:12} chi-squared test of uniform ranks: p = {stats.chisquare(counts).pvalue:.2g}")
plots.show(
    "The correct sampler's ranks are flat, the second's rise to the right, the third's form a hump."
)

# %% [markdown]
# <details><summary>Answer</summary>
#
# For a correct sampler, each bar has a 99% chance of ending in the grey band, so a stray bar means little, but a pattern does. The printed $p$ is the chance that uniform ranks would look so uneven. If the draws are too low, the truth often lies above them, and the ranks pile up on the right. If they are too widely spread, the truth seldom lies outside them, and the ranks form a hump. Draws that are too narrow, or not thinned enough, would give a U.
#
# </details>
#
# SBC needs a *proper* prior, one that integrates to 1 and so can be drawn from. It also needs many fits: a few hundred for a gross bug, and thousands for one as slight as the dropped repeats. So use small simulated data sets. They are quick, and they leave the prior and the Jacobian enough weight to show. With several parameters, make a histogram for each, and one for the log likelihood too: a sampler that ignored the data and returned the prior would pass on the parameters alone. For a discrete parameter, break ties in the rank at random.
#
# If you cannot afford so many fits, make one. Simulate data from parameters that you choose, and see whether the posterior finds them.
#
# **Remember:** diagnostics test the convergence, SBC tests the code, and predictive checks test the model. Passing one says little about the others. Try [18-M-5](../exercises/U18_models_exercises.ipynb#18-M-5).

# %% [markdown]
# ## 6. A template
#
# Copy the cells of this section, after the notebook's first, and change them in order. They fit a **generalised linear model** (一般化線形モデル), or GLM: a regression in which the *linear predictor* $f_i = a + x_i \cdot b$ sets the mean of some law other than the normal.
#
# In 1961 and 1962, Sweden tried a speed limit on some days and not on others (Svensson 1981). The column `day` counts the days of the trial, which were matched between the two years. Were there fewer accidents under the limit? Daily counts vary more than a Poisson law allows, so we use the *negative binomial*, which has mean $m$ and variance $m + m^2/\phi$:
#
# $$y_i \sim \text{NegBin}(m_i = e^{f_i},\ \phi), \qquad a \sim N(3, 1), \qquad b_j \sim N(0, 1), \qquad \phi \sim \text{Exponential with mean } 20.$$
#
# The prior of $a$ expects about $e^3 \approx 20$ accidents on an average day. Set your own from what you know of your outcome's size.
#
# ### Step 1: the data
#
# Turn text into numbers, and the table into NumPy arrays, which are many times quicker inside a log posterior. For a column with several categories, `pd.get_dummies(column, drop_first=True)` makes a column of 0s and 1s for each but the first. Standardise the predictors. Leave the outcome as it is, unless it is a measurement, as in section 1.

# %%
table = pd.read_csv(models.DATA / "traffic.csv")  # or your own, as in pd.read_csv("mine.csv")
table["limit"] = table["limit"].map({"no": 0, "yes": 1})
predictors, outcome = ["limit", "day"], "accidents"
table = table.dropna(subset=[*predictors, outcome])

X, y = table[predictors].to_numpy(float), table[outcome].to_numpy(float)
centre, scale = X.mean(axis=0), X.std(axis=0)
Z = (X - centre) / scale
print(f"{len(y)} rows; the outcome has mean {y.mean():.1f} and variance {y.var():.1f}")

# %% [markdown]
# ### Step 2: the model
#
# A log posterior has three parts: the log likelihood, the log prior and the log Jacobians. Take the first from this table, and sum it over the rows of your data. The last column is for section 7.
#
# | Outcome | Law | Log likelihood of one row | Its slope in `f` |
# | :-- | :-- | :-- | :-- |
# | a measurement | normal, mean $f$ | `-np.log(sigma) - ((y - f) / sigma)**2 / 2` | `(y - f) / sigma**2` |
# | one with outliers | Student's $t_4$, centre $f$ | `-np.log(sigma) - 2.5 * np.log1p(((y - f) / sigma)**2 / 4)` | `5 * (y - f) / (4 * sigma**2 + (y - f)**2)` |
# | `y` successes in `n` trials; for yes or no, `n = 1` | binomial, logit $f$ | `y * f - n * np.logaddexp(0, f)` | `y - n * special.expit(f)` |
# | a count | Poisson, mean $e^f$ | `y * f - np.exp(f)` | `y - np.exp(f)` |
# | a count that varies more | negative binomial, mean $e^f$ | `special.gammaln(y + phi) - special.gammaln(phi) + y * f + phi * np.log(phi) - (y + phi) * np.log(np.exp(f) + phi)` | `phi * (y - np.exp(f)) / (phi + np.exp(f))` |
# | a count with extra zeros | 0 with a chance whose logit is `u`, and otherwise Poisson | `np.logaddexp(np.where(y == 0, special.log_expit(u), -np.inf), special.log_expit(-u) + y * f - np.exp(f))` | `y - np.exp(f) * np.where(y == 0, special.expit(-u - np.exp(f)), 1)` |
# | a waiting time, perhaps censored | exponential, mean $e^f$ | `-seen * f - y * np.exp(-f)` | `y * np.exp(-f) - seen` |
#
# If counts come from unequal exposures, such as populations, add the log of the exposure to $f$. For any other law, use `logpdf` or `logpmf` from `scipy.stats`, which is slower. When you write a density out, drop only those terms that hold no parameter. Inside a mixture, drop only a term that is the same for every component that could have made the row.
#
# **The likelihood must describe what was observed.** A waiting time is *censored* if the study ended first, so that we know only that it exceeds `y`. Let `seen` be 0 for such a row, and otherwise 1. A censored row contributes the probability of exceeding `y`, and not the density there. To treat it as an ordinary row, or to drop it, gives a wrong answer that passes every diagnostic. For a Weibull law, say, with `law = stats.weibull_min(shape, scale=np.exp(f))`, the rows' terms are `np.where(seen, law.logpdf(y), law.logsf(y))`.
#
# Here are the usual priors for a parameter `p`, whose constants are left out. That is safe only while the prior's own settings are fixed numbers.
#
# | Prior | For | Log density | Its slope in `p` |
# | :-- | :-- | :-- | :-- |
# | normal, mean `m`, sd `s` | a coefficient | `-((p - m) / s)**2 / 2` | `-(p - m) / s**2` |
# | half-normal, scale `s` | an sd | `-(p / s)**2 / 2` | `-p / s**2` |
# | half-Cauchy, scale `s` | an sd that could be far larger | `-np.log1p((p / s)**2)` | `-2 * p / (s**2 + p**2)` |
# | exponential, mean `s` | anything positive | `-p / s` | `-1 / s` |
# | gamma, shape `a`, rate `b` | a rate or a shape | `(a - 1) * np.log(p) - b * p` | `(a - 1) / p - b` |
# | beta, with `a` and `b` | a probability | `(a - 1) * np.log(p) + (b - 1) * np.log(1 - p)` | `(a - 1) / p - (b - 1) / (1 - p)` |
#
# Sample every parameter on a scale where it can be any number $u$. Write its prior for the parameter itself, and add the log Jacobian:
#
# | Constraint | Parameter | Log Jacobian |
# | :-- | :-- | :-- |
# | positive | `np.exp(u)` | `u` |
# | above another parameter, `low` | `low + np.exp(u)` | `u` |
# | between 0 and 1 | `special.expit(u)` | `special.log_expit(u) + special.log_expit(-u)` |
# | between two fixed numbers, such as a correlation | `low + (high - low) * special.expit(u)` | `special.log_expit(u) + special.log_expit(-u)` |
# | shares that sum to 1, from a vector `u` with one entry fewer | `special.softmax(np.append(u, 0))` | `special.log_softmax(np.append(u, 0)).sum()` |
#
# A prior that is stated for $u$ itself, such as $\log\sigma \sim N(0, 1)$, needs no Jacobian. Nor does standardising, since its Jacobian is constant. But it does change what a prior means: ours are for `a` and `b`, the coefficients of `Z`. If yours are for the original units, compute `slopes = b / scale` and `intercept = a - slopes @ centre` inside the log posterior, and put the priors on those.


# %%
def log_posterior(theta):
    a, b, u = theta[0], theta[1:-1], theta[-1]
    phi, f = np.exp(u), a + Z @ b
    log_choose = special.gammaln(y + phi) - special.gammaln(phi)  # less log y!, a constant
    log_likelihood = np.sum(log_choose + y * f + phi * u - (y + phi) * np.log(np.exp(f) + phi))
    log_prior = -((a - 3) ** 2) / 2 - b @ b / 2 - phi / 20
    log_jacobian = u
    return log_likelihood + log_prior + log_jacobian


def simulate(theta, rng):  # one data set, from the same model
    a, b, phi = theta[0], theta[1:-1], np.exp(theta[-1])
    return rng.negative_binomial(phi, phi / (phi + np.exp(a + Z @ b)))


# %% [markdown]
# ### Step 3: check the prior
#
# Whenever you change a prior, change it both here and in `log_posterior`. `draw_from_prior` must return the parameters as they are sampled, so convert each draw: with `np.log` if it is positive, with `special.logit` if it is a probability, and with `b = slopes * scale` and `a = intercept + slopes @ centre` if your priors are for the original units.

# %%
rng = np.random.default_rng(SEED)


def draw_from_prior(rng):
    return np.array(
        [rng.normal(3, 1), *rng.normal(0, 1, len(predictors)), np.log(rng.exponential(20))]
    )


imagined = [simulate(draw_from_prior(rng), rng) for _ in range(1000)]
print("5%, 50% and 95% of the prior's accidents a day:", np.quantile(imagined, [0.05, 0.5, 0.95]))

# %% [markdown]
# Nine days in ten lie between a quiet day and a dreadful one. That is generous, but of the right order.
#
# ### Step 4: sample, and check the run
#
# Starts should be scattered, but plausible. Draws from a sensible prior are both. If your prior is much wider than the data, scatter the starts around a rough guess instead, such as the outcome's mean for $a$, and 0 for each slope. The tuned random walk needs no gradient, and serves for up to about ten parameters. A model with groups needs section 7, however few its parameters. With $d$ of them, it must learn about $d^2$ numbers in its warmup, so the cell makes the run longer as $d$ grows.

# %%
starts = [draw_from_prior(rng) for _ in range(4)]
d = len(starts[0])
warmup = max(2000, 100 * d**2)
run = cl.metropolis(log_posterior, starts, warmup + 2000 * d, warmup=warmup, rng=rng, tune=True)


def quantities(a, *rest):
    b, u = np.stack(rest[:-1], axis=-1), rest[-1]
    slopes = b / scale  # per unit of each predictor
    named = {name: slopes[..., j] for j, name in enumerate(predictors)}
    return {"intercept": a - slopes @ centre, **named, "phi": np.exp(u)}


posterior = run.derive(quantities)
print(cl.diagnose(posterior))
cl.summary(posterior).map("{:.4g}".format)  # four digits, however small the units

# %% [markdown]
# If the run fails, look at `plots.trace(run, j)` and `plots.pair_grid(run)`, and change one thing at a time.
#
# | The sign | What to try |
# | :-- | :-- |
# | The log density is NaN or $-\infty$ at a start | Look for missing values, and print each part of the log posterior at that start. |
# | The traces are still moving at the end of the warmup | Start nearer, or warm up for longer. |
# | A narrow ridge | Standardise (section 1). If it remains, two predictors say much the same: drop one, or warm up for longer. |
# | A parameter wanders off without end | Give it a proper prior, and look for a missing Jacobian. |
# | Divergences, or a funnel | Use the non-centred form (section 2), and then smaller steps. |
# | Chains at different levels | Order the components (section 4), or look for a second mode. |
# | Only a low ESS, or R-hat just above 1.01 | Run for longer. With many parameters, use HMC (section 7). |
#
# ### Step 5: check the model
#
# Choose features that no parameter was there to fit. One of ours asks whether days a week apart are alike. The black lines mark the data. Replicates must be observed as the data were: if yours are censored or rounded, `simulate` must do that too.

# %%
some = rng.choice(run.draws.reshape(-1, run.draws.shape[-1]), size=1000)
replicates = [simulate(theta, rng) for theta in some]

features = {
    "smallest": np.min,
    "largest": np.max,
    "lag-7 correlation": lambda y: np.corrcoef(y[:-7], y[7:])[0, 1],
}
for (name, feature), ax in zip(features.items(), plots.row(3, 2.8, sharey=True)):
    values = np.array([feature(one) for one in replicates])
    ax.hist(values, 20, color=plots.DRAWS, alpha=0.55)
    ax.axvline(feature(y), color=plots.EXACT)
    ax.set(
        title=f"{np.mean(values >= feature(y)):.0%} reach the data's value",
        xlabel=name,
        ylabel="replicates",
    )
    ax.label_outer()
    print(f"{name}: {feature(y):.2f} in the data, {values.mean():.2f} in an average replicate")
plots.show(
    "The data's extremes are like the replicates', but their correlation at lag 7 is far higher."
)

# %% [markdown]
# Days a week apart are far more alike than the model expects. The check has found something that we left out: the day of the week. As practice in changing the template, add it. Put these lines in step 1, before `X` is made, and run the steps again. The misfit shrinks, and the interval below narrows, around much the same value.
#
# ```python
# weekdays = pd.get_dummies(table["day"] % 7, prefix="weekday", drop_first=True)
# table, predictors = table.join(weekdays), [*predictors, *weekdays]
# ```
#
# ### Step 6: answer the question
#
# Compute whatever you want to know draw by draw, and summarise last. A function of the posterior means is not the posterior mean of the function. `cl.summary({"ratio": ratio})` would give the quantity below its own ESS and MCSE.

# %%
ratio = np.exp(posterior["limit"])  # accidents with a limit, over those without
low, median, high = np.quantile(ratio, [0.025, 0.5, 0.975])
print(
    f"With a limit, {median:.2f} times the accidents (central 95% interval {low:.2f} to {high:.2f})."
)
print(f"P(over a tenth fewer) = {np.mean(ratio < 0.9):.2f}")

m = np.exp(posterior["intercept"] + posterior["limit"] * 1 + posterior["day"] * 50)
new_day = rng.negative_binomial(posterior["phi"], posterior["phi"] / (posterior["phi"] + m))
print("Day 50 with a limit: 90% interval for the mean", np.quantile(m, [0.05, 0.95]).round(1))
print("                     and for the day's own count", np.quantile(new_day, [0.05, 0.95]))

# %% [markdown]
# Whether the limit *caused* the fall is more than a regression can say: more of its days were in the second year, for one thing. A prediction for one day is far less certain than the mean, because it has that day's own noise as well. The last cell checks this example, with its two predictors, against a grid. Leave it out of your copy, and test your code as in section 5.

# %%
posteriors.compare(posterior, posteriors.traffic(X, y))

# %% [markdown]
# ## 7. A template with groups
#
# When rows belong to groups, such as pupils to schools or visits to patients, give each group its own intercept, in non-centred form. Lesnoff and others (2004) counted new cases of a lung disease in 15 herds of Ethiopian cattle, in up to four successive periods. With $x_i$ the standardised period and $g_i$ the herd of row $i$,
#
# $$\text{cases}_i \sim \text{Binomial}(\text{cattle}_i,\ p_i), \qquad \operatorname{logit} p_i = f_i = a + b\,x_i + \tau z_{g_i},$$
#
# $$z_j \sim N(0, 1), \qquad a \sim N(0, 2^2), \qquad b \sim N(0, 1), \qquad \tau \sim N(0, 1) \text{ with } \tau > 0.$$
#
# `pd.factorize` numbers the groups from 0, whatever their names, and `z[group]` then gives each row its group's value.

# %%
table = pd.read_csv(models.DATA / "herds.csv")
group, herds = pd.factorize(table["herd"])
y, n, period = (table[name].to_numpy(float) for name in ["cases", "cattle", "period"])
x = (period - period.mean()) / period.std()


def log_posterior(theta):
    a, b, eta, z = theta[0], theta[1], theta[2], theta[3:]
    tau = np.exp(eta)
    f = a + b * x + tau * z[group]
    log_likelihood = np.sum(y * f - n * np.logaddexp(0, f))
    log_prior = -(z @ z + (a / 2) ** 2 + b**2 + tau**2) / 2
    return log_likelihood + log_prior + eta


# %% [markdown]
# ### The gradient
#
# Eighteen parameters are too many for a random walk, so we need HMC and a gradient. The chain rule makes that routine. Take the slope of each row's log likelihood in $f_i$ from the table in section 6. For each parameter, multiply it by the slope of $f_i$ in that parameter, and sum over the rows. Then add the slopes of the log prior and the log Jacobian. `np.bincount` makes the sum within each group.


# %%
def gradient(theta):
    a, b, eta, z = theta[0], theta[1], theta[2], theta[3:]
    tau = np.exp(eta)
    d_f = y - n * special.expit(a + b * x + tau * z[group])
    by_group = np.bincount(group, weights=d_f)
    d_a, d_b = d_f.sum() - a / 4, d_f @ x - b
    d_eta = tau * (by_group @ z) - tau**2 + 1  # d tau / d eta is tau
    return np.concatenate([[d_a, d_b, d_eta], tau * by_group - z])


# %% [markdown]
# Other models need only a few more pieces:
#
# - **A positive parameter** $p = e^u$. The slope in $u$ is $p$ times the slope in $p$, plus 1 for the Jacobian, as in `d_eta`.
# - **A normal outcome.** Its log likelihood has the slope `np.sum(((y - f) / sigma)**2 - 1)` in $\log\sigma$.
# - **Several predictors.** With `Z @ b` in place of `b * x`, use `d_f @ Z`.
# - **A slope for each group.** Add `tau_b * z_b[group] * x` to `f`, with a second scale and a second vector in `theta`. Treat them like `tau` and `z`, with `np.bincount(group, weights=d_f * x)` for `by_group`. Centring `x` now changes the model: intercepts and slopes are independent at $x = 0$, so put 0 where you mean that to hold.
#
# You can also avoid the calculus. Finite differences work for any smooth log posterior, and HMC stays exact with them: a leapfrog path can be retraced, and keeps volume, whatever slope it follows, and the decision uses the log posterior itself. They cost two evaluations for each parameter, so this run would take about half a minute instead of a second or two. Beyond that, [use Stan](U18_stan.ipynb), which differentiates your model for you.


# %%
def numerical_gradient(theta, h=1e-5):
    nudges = h * np.eye(len(theta))
    return np.array([log_posterior(theta + e) - log_posterior(theta - e) for e in nudges]) / (2 * h)


rng = np.random.default_rng(SEED)
point = rng.uniform(-1, 1, size=3 + len(herds))
print("The two gradients agree:", np.allclose(gradient(point), numerical_gradient(point)))

# %% [markdown]
# ### The starts and the step sizes
#
# `cl.hmc` does not tune itself, and from a start far outside the posterior every path diverges. So give it a rough `guess` at each parameter, and the `size` by which that could be out. On the logit or log scale, 0 and 1 will do, as they always do for the $z_j$. **For a measurement in its own units they will not.** There, guess `y.mean()` for the intercept, with the size `y.std()`; 0 for a slope, with the size `y.std() / x.std()`; and `np.log(y.std())` for the log of an sd, with the size 1. The sd among the groups' slopes is in the units of a slope.
#
# Then make a short *pilot* run, with steps so small that every chain accepts most of its paths. It need not pass `diagnose`. It gives each parameter's rough sd, and four starts in or near the posterior.

# %%
guess = np.array([0, 0, 0] + [0] * len(herds))  # for a, b, eta and each z
size = np.array([1, 1, 1] + [1] * len(herds))
starts = guess + size * rng.uniform(-1, 1, size=(4, len(guess)))

for share in [0.04, 0.01, 0.0025, 0.0006]:
    pilot = cl.hmc(log_posterior, gradient, starts, 200, share * size, n_leapfrog=20, rng=rng)
    if pilot.accept_rate.min() > 0.8:
        break
else:
    raise ValueError("A pilot chain is stuck even with tiny steps. Improve guess and size.")
sds, starts = np.median(pilot.draws.std(axis=1), axis=0), pilot.draws[:, -1]

# %% [markdown]
# For the real run, take steps of a fifth of those sds, and ten to a path. If paths diverge, or fewer than about four in five are accepted, halve the steps and double their number, as often as it takes. If only R-hat or the ESS fails, keep the steps and double their number. With much data in each group, expect to do both, or try the centred form.

# %%
run = cl.hmc(log_posterior, gradient, starts, 1400, sds / 5, n_leapfrog=10, warmup=200, rng=rng)


def quantities(a, b, eta, *z):
    tau = np.exp(eta)
    risk = np.stack([special.expit(a + tau * each) for each in z], axis=-1)
    return {"a": a, "b": b, "tau": tau, "risk": risk}


posterior = run.derive(quantities)
print("acceptance rates:", run.accept_rate.round(2))
cl.diagnose(posterior)

# %%
ax = plots.forest(posterior, "risk", labels=herds, title="The herds differ, but few stand apart")
ax.set(
    xlabel="chance that an animal falls ill in one period, midway through the study", ylabel="herd"
)
plots.show("Fifteen intervals, most of which overlap, with medians from about 0.04 to 0.2.")
posteriors.compare(posterior, posteriors.herds(group, x, y, n))

# %% [markdown]
# Check the prior and the model as in section 6. To predict for a herd in the data, use its own $z_j$. For a new herd, draw a fresh $z \sim N(0, 1)$ for each posterior draw.

# %% [markdown]
# ## 8. Where to go next
#
# Do the [exercises](../exercises/U18_models_exercises.ipynb), which take each of the five obstacles to new data. For models with more than a few dozen parameters, move to [Stan](U18_stan.ipynb) or PyMC. They find the gradient, tune the sampler, and add the Jacobian of each constraint that you declare. Standardising, the non-centred form and all the checks are still your job, and in Stan a discrete parameter must be summed out, as in section 4.
#
# - McElreath, *Statistical Rethinking*, 2nd edition (2020). The gentlest way into building models, with much on priors and on groups.
# - Gelman, Carlin, Stern, Dunson, Vehtari and Rubin, *Bayesian Data Analysis*, 3rd edition (2013). The standard reference. Chapter 5 has the eight schools, and chapter 6 predictive checks.
# - Gelman and others, "Bayesian workflow" (2020), arXiv:2011.01808. What to do when a fit fails, and how to grow a model in steps.
# - Betancourt, "A conceptual introduction to Hamiltonian Monte Carlo" (2017), arXiv:1701.02434. Why HMC works, and what a divergence is.
# - Talts, Betancourt, Simpson, Vehtari and Gelman, "Validating Bayesian inference algorithms with simulation-based calibration" (2018), arXiv:1804.06788.
# - Vehtari, Gelman, Simpson, Carpenter and Bürkner, "Rank-normalization, folding, and localization: an improved R-hat for assessing convergence of MCMC" (2021), *Bayesian Analysis* 16. The diagnostics of this course.
# - Robert and Casella, *Monte Carlo Statistical Methods*, 2nd edition (2004). The theory, beyond [chapter 11.1](11_1_theory.ipynb).
#
# The full source of each data set is in the file `models.DATA / "README.md"`.

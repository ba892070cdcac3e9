# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3 (ipykernel)
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Chapter 11.1: why MCMC works
#
# This chapter builds Markov chain Monte Carlo (マルコフ連鎖モンテカルロ法), MCMC, from the ground up. Each result is stated, proved and computed. Then we remove one of its hypotheses and watch it fail.
#
# <!-- read -->
# We take as known the strong law of large numbers, the central limit theorem and Slutsky's theorem, and that integrals of non-negative functions may be taken in any order (Tonelli's theorem). One result of the subject itself, the ergodic theorem of section 5, is quoted without proof. Every other theorem is proved here; a few side remarks are not. Numbered equations and Proposition 11.4 keep their numbers from section 11.1 of the Japanese text that we follow.
#
# In formulas, $N(m, v)$ takes a *variance*; code takes a *standard deviation*. $\mathrm{Ex}(\lambda)$ has rate $\lambda$, and $\mathrm{Gamma}(3)$ has shape 3 and rate 1. $U$ is always uniform on $(0, 1)$, and $1_A(x)$ is 1 if $x \in A$ and 0 otherwise. All sets and functions are assumed measurable. For a discrete law, read sums for integrals.
#
# <span data-site="">Run the cell below first. After it, each section can be run on its own.</span>

# %% slideshow={"slide_type": "skip"}
import numpy as np
from scipy import integrate, optimize, stats

import course_lib as cl
from course_lib import panels, plots

# %% [markdown]
# ## 0. Where closed forms run out
#
# Suppose that we count the people in passing cars. No car is empty, so a natural model is a Poisson law with its zero removed:
#
# $$P(X = x) = \frac{\lambda^x}{x!\,(e^{\lambda} - 1)}, \qquad x = 1, 2, \dots$$
#
# <!-- slide: Even a small model needs a computer -->
# For $n$ counts with mean $\bar x$, the log **likelihood** (尤度) is $n\bar x \log\lambda - n\log(e^\lambda - 1)$ plus a constant. <!-- step --> Setting its derivative to zero gives
#
# $$\frac{\lambda}{1 - e^{-\lambda}} = \bar x,$$
#
# which for $\bar x > 1$ has exactly one root, but no formula in elementary functions. <!-- read --> Even this small model needs a numerical root. Here it is for some made-up counts.

# %% tags=["output-only"]
counts = np.repeat([1, 2, 3, 4, 6], [7, 6, 4, 2, 1])

root = optimize.brentq(lambda lam: lam / (1 - np.exp(-lam)) - counts.mean(), 0.01, 10)
print(f"n = {len(counts)}, mean = {counts.mean()}, maximum likelihood estimate = {root:.4f}")

# %% [markdown]
# <!-- slide: A posterior with no closed form -->
# A Bayesian fares no better. With the **prior** (事前分布) $\lambda \sim \mathrm{Ex}(1)$, the **posterior** (事後分布) is
#
# $$\pi(\lambda) = c\,\frac{\lambda^{n\bar x}\, e^{-\lambda}}{(e^\lambda - 1)^n}, \qquad \lambda > 0.$$
#
# <!-- read -->
# This belongs to no standard family. In particular the prior is not *conjugate*: the posterior is not in the prior's family. <!-- step --> We do not know the **normalising constant** (規格化定数) $c$, nor the posterior mean, nor any posterior probability. <!-- claim --> With one parameter we could integrate numerically. With twenty we cannot.
#
# <!-- read -->
# The way out has two parts. Section 1 turns integrals into averages of random draws. The remaining sections find ways to make the draws, ending with methods that need neither $c$ nor a low dimension. We return to this posterior in section 6.
#
# Other computational methods lie outside this course: the bootstrap (§11.2 of the text), Newton's method and the EM algorithm (§11.3), and the general theory of Markov chains (§12.5).

# %% [markdown]
# ## 1. Monte Carlo integration
#
# How can randomness compute an integral? <!-- show --> Write the integral as an expectation, $I = E[h(X)] = \int h(x) f(x)\,dx$, where $X$ has density $f$. <!-- step --> Then draw $X_1, \dots, X_N$ independently from $f$, and average. This is **Monte Carlo integration** (モンテカルロ積分):
#
# $$\hat I_N = \frac{1}{N}\sum_{t=1}^N h(X_t). \tag{11.1}$$
#
# <!-- slide: Theorem A: the error of an average --> <!-- claim -->
# **Theorem A.** Suppose that $E|h(X)| < \infty$.
#
# 1. $\hat I_N$ is unbiased, $E[\hat I_N] = I$, and consistent: $\hat I_N \to I$ almost surely.
#
# <!-- claim -->
# Suppose also that $\sigma^2 = \operatorname{Var} h(X)$ is finite and positive, and let $s_N^2 = \frac{1}{N-1}\sum_t (h(X_t) - \hat I_N)^2$.
#
# 2. $\operatorname{Var}(\hat I_N) = \sigma^2/N$.
# 3. Both $\sqrt N(\hat I_N - I)/\sigma$ and $\sqrt N(\hat I_N - I)/s_N$ converge in distribution to $N(0, 1)$. <!-- read --> (Read the second as 0 when $s_N = 0$, an event whose probability tends to 0.)

# %% [markdown]
# <!-- proof: Proof of Theorem A, parts 1 and 2 -->
# *Proof.* The terms $H_t = h(X_t)$ are independent, and all have one distribution, with mean $I$.
#
# <!-- step -->
# 1. By linearity, $E[\hat I_N] = \frac1N \cdot N I = I$. Since $E|H_t| < \infty$, the strong law gives $\hat I_N \to I$ almost surely. <!-- step -->
# 2. Variances of independent terms add, so $\operatorname{Var}(\hat I_N) = \frac{1}{N^2} \cdot N\sigma^2$. <!-- proof: Proof of Theorem A, part 3 -->
# 3. The first claim is the central limit theorem for the $H_t$. <!-- step --> For the second, apply the strong law to $H_t^2$ as well:
# $$s_N^2 = \frac{N}{N-1}\Bigl(\frac1N\sum_t H_t^2 - \hat I_N^2\Bigr) \to E[H_1^2] - I^2 = \sigma^2.$$
# So $\sigma/s_N \to 1$, and by Slutsky's theorem multiplying by it leaves the limit law unchanged. ∎

# %% [markdown]
# <!-- slide: The standard error comes free -->
# The same draws thus give the estimate and its *standard error* $s_N/\sqrt N$, for free. Here is $E[Z^2] = 1$, for $Z \sim N(0, 1)$. A hundred times the work buys one more digit.

# %% tags=["output-only"]
for N in [100, 10_000, 1_000_000]:
    print(f"N = {N:9,}:", cl.monte_carlo(lambda z: z**2, stats.norm(), N, rng=1))

# %% [markdown]
# By part 3, the estimate should fall within 1.96 standard errors of the truth in about 95% of runs.

# %% tags=["output-only"]
H = np.random.default_rng(1).standard_normal((2000, 1000)) ** 2  # 2000 runs of 1000 draws
errors = (H.mean(axis=1) - 1) / (H.std(axis=1, ddof=1) / np.sqrt(1000))
print(f"within 1.96 standard errors: {np.mean(abs(errors) < 1.96):.1%}")

# %% [markdown]
# ### Dimension
#
# Nothing in Theorem A mentions the dimension $d$ of $X$. <!-- read --> It may affect $\sigma$, but the rate is always $N^{-1/2}$. <!-- step --> A grid with $m$ points a side needs $N = m^d$ points, so the midpoint rule's error, of order $m^{-2}$, is of order $N^{-2/d}$. <!-- step --> Let both methods spend 4,096 points on the average of $3|x|^2/d$ over the unit cube, which is 1.


# %% tags=["output-only"]
def h(x):
    return 3 * np.mean(x**2, axis=1)


rng = np.random.default_rng(1)
for d, m in [(1, 4096), (2, 64), (4, 8), (6, 4), (12, 2)]:
    grid = (np.indices([m] * d).reshape(d, -1).T + 0.5) / m
    se = h(rng.random((4096, d))).std(ddof=1) / np.sqrt(4096)
    error = abs(h(grid).mean() - 1)
    print(f"d = {d:2}: grid error {error:.1e}, Monte Carlo standard error {se:.1e}")

# %% [markdown]
# The grid wins in low dimensions and loses in high ones. <!-- read --> To hold its error fixed, we must hold $m$ fixed, and pay $m^d$.

# %% [markdown]
# ### Small probabilities
#
# For a probability $p = P(X \in A)$, take $h = 1_A$. Then $\sigma^2 = p(1-p)$, and the *relative* error is
#
# $$\frac{\sqrt{\operatorname{Var}(\hat p)}}{p} = \frac{1}{p}\sqrt{\frac{p(1-p)}{N}} = \sqrt{\frac{1-p}{Np}}.$$
#
# <!-- claim -->
# For small $p$ this is about $1/\sqrt{Np}$: what counts is the expected number of hits, not the number of draws.
#
# <!-- read -->
# **Predict, then try.** Press *Reset* in the next panel, for 10,000 draws at threshold 2. <!-- ask: How fast does the band narrow? --> By what factor must $N$ grow to halve the band? <!-- ask: A rare event --> What will the estimate and its standard error be at threshold 4, with 1,000 draws?

# %%
panels.monte_carlo()

# %% [markdown]
# <details><summary>Answer</summary>
#
# Four. <!-- answer --> At threshold 4 there is most likely no hit at all, so the estimate is 0 and its standard error is 0 too. Part 3 of the theorem is a limit, and says nothing until there have been many hits.
#
# </details>

# %% [markdown]
# ### Break it: no mean
#
# The Cauchy density $1/(\pi(1 + x^2))$ has $E|X| = \infty$. Its average of $N$ draws is again Cauchy, no narrower than one draw.

# %%
rng, N = np.random.default_rng(1), np.arange(1, 20_001)
laws = {"Normal: averages settle": stats.norm, "Cauchy: they never do": stats.cauchy}
for (title, law), ax in zip(laws.items(), plots.row(2, 2.8, sharey=True)):
    averages = law.rvs(size=(len(N), 6), random_state=rng).cumsum(axis=0) / N[:, None]
    ax.plot(N, averages, color=plots.DRAWS, linewidth=1)
    ax.set(title=title, xlabel="N", ylabel="average of N draws", ylim=(-4, 4))
plots.show("Six running averages of normal draws converge to 0; six of Cauchy draws keep jumping.")

# %% [markdown]
# <!-- claim -->
# **Remember:** the error is $\sigma/\sqrt N$ in any dimension, provided that $\sigma$ is finite. <!-- read --> Try [exercise 11.1-5](../exercises/11_1_exercises.ipynb#11.1-5).

# %% [markdown]
# ## 2. Importance sampling
#
# <!-- read -->
# Nearly every draw spent on a small probability is wasted. <!-- show --> Can we draw where it matters instead, and correct for having done so? <!-- step --> Draw $Y_1, \dots, Y_N$ independently from another density $g$, the **proposal** (提案分布), and give each draw the *weight* $w(Y) = f(Y)/g(Y)$. This is **importance sampling** (重点サンプリング):
#
# $$\hat I_g = \frac1N\sum_{t=1}^N h(Y_t)\,\frac{f(Y_t)}{g(Y_t)}. \tag{11.2}$$
#
# <!-- slide: Theorem B: weights correct for the proposal --> <!-- claim -->
# **Theorem B.** Suppose that $\int |h| f < \infty$, and that $g > 0$ wherever $f > 0$.
#
# 1. $\hat I_g$ is unbiased and consistent for $I = \int h f$.
# 2. Its variance is $\frac1N\bigl(\int_{g > 0} h^2 f^2/g - I^2\bigr)$, which may be infinite.
# 3. That variance is at least $\frac1N\bigl((\int |h| f)^2 - I^2\bigr)$.
#
# <!-- step -->
# For all this it is enough that $g > 0$ wherever $hf \ne 0$. Among such proposals, if $\int |h| f > 0$, the bound is attained by $g^* = |h| f \big/ \int |h| f$.

# %% [markdown]
# <!-- proof: Proof of Theorem B, part 1 -->
# *Proof.* With probability 1, $Y$ falls in $S = \{g > 0\}$, so the weight is defined. Outside $S$ we have $hf = 0$. Hence
#
# $$E[h(Y)w(Y)] = \int_S h\,\frac{f}{g}\,g = \int_S h f = \int h f = I,$$
#
# and in the same way $E|h(Y)w(Y)| = \int |h| f < \infty$. <!-- step --> So (11.2) is an ordinary Monte Carlo average of the terms $h(Y_t)w(Y_t)$, and Theorem A gives part 1.
#
# <!-- proof: Proof of Theorem B, parts 2 and 3 -->
# A term's second moment is $\int_S h^2 (f/g)^2 g = \int_S h^2 f^2/g$. Subtract $I^2$ and divide by $N$ for part 2.
#
# <!-- step -->
# A variance is never negative, so $E[(hw)^2] \ge (E|hw|)^2 = (\int |h| f)^2$, which gives part 3. <!-- step --> Equality holds when $|h|w$ is constant, as it is under $g^*$. ∎
#
# <!-- slide: Move the proposal to where it matters -->
# We cannot use $g^*$, since its constant is as hard to find as $I$. But it tells us what to aim for: **a good $g$ resembles $|h| f$.**

# %% [markdown]
# <!-- step -->
# Take $P(Z > 2) = 0.02275$. Here $|h| f$ is the normal tail beyond 2, so move the proposal there.


# %% tags=["output-only"]
def h(x):
    return x > 2


f, g = stats.norm(0, 1), stats.norm(2, 1)
y = g.rvs(size=10_000, random_state=np.random.default_rng(1))

print(f"(11.2) by hand: {np.mean(h(y) * f.pdf(y) / g.pdf(y)):.4g}")
print("the library:   ", cl.importance_sampling(h, f, g, 10_000, rng=1))
print("plain (11.1):  ", cl.monte_carlo(h, f, 10_000, rng=1))

# %% [markdown]
# Completing the square gives $\int_2^\infty f^2/g = e^4 P(Z > 4) = 0.001729$. By part 2, a relative error of 0.1 then needs $N \ge (0.001729/p^2 - 1)/0.1^2$, which is 235 draws. Plain Monte Carlo needs 4,296.
#
# <!-- read -->
# **Predict, then try.** Press *Reset* in the next panel, for shift 2 and scale 1. <!-- ask: Fewer draws for the same error --> Can you beat 235? <!-- ask: A proposal that is too narrow --> And since $|h| f$ is narrow, is a narrower $g$ always better?

# %%
panels.importance()

# %% [markdown]
# <details><summary>Answer</summary>
#
# A slightly larger shift and a smaller scale do better, up to a point. <!-- answer --> For scale $s$, $f^2/g$ behaves like $\exp(-x^2 + x^2/2s^2)$, so below $s = 1/\sqrt 2$ the variance is infinite. <!-- step --> The run may still look calm, because the huge weights are too rare to have turned up. <!-- read --> At shift 2 and the smallest scale, try new seeds: in about half of the runs the whole band ends below the truth, although the estimate is unbiased.
#
# </details>

# %% [markdown]
# ### Without the constant
#
# Often we know only $\tilde f$, where $f = c\tilde f$. Put $\tilde w = \tilde f/g$, and divide by the sum of the weights instead of by $N$.
#
# <!-- claim -->
# **Theorem C.** If $\int |h| f < \infty$ and $g > 0$ wherever $f > 0$, the *self-normalised* estimate is consistent:
#
# $$\frac{\sum_t h(Y_t)\,\tilde w(Y_t)}{\sum_t \tilde w(Y_t)} \to I \quad\text{almost surely.}$$
#
# <!-- proof: Proof of Theorem C -->
# *Proof.* Multiply above and below by $c/N$. <!-- step --> By Theorem B, the numerator then tends to $\int h f = I$, and the denominator, which is the case $h = 1$, to $\int f = 1$. ∎
#
# <!-- slide: Judging a self-normalised estimate -->
# Call this estimate $\hat I$. As a ratio, it is in general biased. <!-- read --> If $\tilde w(Y)$ and $h(Y)\tilde w(Y)$ have finite variances, the bias is small beside the error when $N$ is large. <!-- step --> With $W_t = \tilde w(Y_t)/\sum_s \tilde w(Y_s)$, the usual standard error is $\bigl(\sum_t W_t^2 (h(Y_t) - \hat I)^2\bigr)^{1/2}$.
#
# <!-- step -->
# The *weight ESS*, $1/\sum_t W_t^2$, is a rough **effective sample size** (有効サンプルサイズ). It is $N$ if the weights are equal, and 1 if a single draw carries them all.

# %% [markdown]
# ### Break it: light tails, and a gap
#
# We estimate $E[Z^2] = 1$ from $\tilde f(x) = e^{-x^2/2}$, 200 times with each of three proposals, and count how often the estimate is within two standard errors of the truth. <!-- read --> The last proposal misses part of the support.


# %% tags=["output-only"]
def f_tilde(x):
    return np.exp(-(x**2) / 2)


options = {"self_normalised": True, "vectorised": True}  # our functions can take all draws at once
names = ["N(0, 1.5²)", "N(0, 0.4²)", "U(-2, 2)"]
for name, g in zip(names, [stats.norm(0, 1.5), stats.norm(0, 0.4), stats.uniform(-2, 4)]):
    rng, runs = np.random.default_rng(1), []
    for _ in range(200):
        run = cl.importance_sampling(np.square, f_tilde, g, 2000, rng, **options)
        runs.append((run.value, run.weight_ess, abs(run.value - 1) < 2 * run.se, not run.reliable))
    value, ess, covers, warns = np.mean(runs, axis=0)
    print(f"{name:10}  mean estimate {value:.2f}, weight ESS {ess:4.0f},", end=" ")
    print(f"covers {covers:.0%}, warns {warns:.0%}")

# %% [markdown]
# With light tails the estimate is still consistent, but it is usually too low, and its error bar is false. <!-- step --> With a gap it converges to the wrong number, and the weight ESS gives no warning: weights know nothing of places that $g$ never visits.

# %% [markdown]
# <!-- read -->
# The last column says how often the library warned us. It finds a gap by evaluating $f$ beyond the ends of $g$. It finds light tails by fitting a power law, $P(\text{term} > t) \propto t^{-1/k}$, to the largest terms. If this *Pareto* $k$ exceeds $1/2$, the terms have no variance, and Theorem A gives no error bar. Here a normal $g$ is asked for the variance of Student's $t_3$, which is 3:

# %% slideshow={"slide_type": "skip"}
cl.importance_sampling(np.square, stats.t(3), stats.norm(), 10_000, rng=1)

# %% [markdown]
# <!-- slide: Importance sampling, in short --> <!-- claim -->
# **Remember:** make $g$ resemble $|h| f$, with tails at least as heavy. <!-- show --> Try [11.1-X-4](../exercises/11_1_exercises.ipynb#11.1-X-4).

# %% [markdown]
# ## 3. The inverse transform
#
# So far the draws were given. But a computer supplies only uniform numbers; how do we turn them into draws from a distribution function $F$? <!-- step --> If $F$ is continuous and strictly increasing, we solve $F(x) = U$. <!-- step --> To allow for jumps and flat stretches, define
#
# $$F^{-1}(u) = \inf\{x : F(x) \ge u\}, \qquad 0 < u < 1.$$
#
# <!-- read -->
# This is a real number. The set is not empty, since $F(x) \to 1$ as $x \to \infty$, and it is bounded below, since $F(x) \to 0$ as $x \to -\infty$.
#
# <!-- slide: Theorem D: any law from a uniform --> <!-- claim -->
# **Theorem D.** For *any* distribution function $F$ on the line, $X = F^{-1}(U)$ has distribution function $F$.
#
# <!-- step -->
# Drawing $X$ in this way is the **inverse transform** (逆関数法). <!-- claim --> The proof rests on one equivalence: for all $0 < u < 1$ and all $x$,
#
# $$F^{-1}(u) \le x \iff u \le F(x).$$

# %% [markdown]
# <!-- proof: Proof of Theorem D: the equivalence -->
# *Proof.* Let $A = \{z : F(z) \ge u\}$, and let $a = \inf A = F^{-1}(u)$.
#
# <!-- step -->
# ($\Leftarrow$) If $u \le F(x)$, then $x \in A$, so $a \le x$, because an infimum is a lower bound.
#
# <!-- step -->
# ($\Rightarrow$) By the definition of the infimum, there are points $z_n \in A$ with $z_n \ge a$ and $z_n \to a$. Each has $F(z_n) \ge u$. <!-- step --> **Here right-continuity enters:** it gives $F(a) = \lim F(z_n) \ge u$. <!-- step --> So if $a \le x$, then, since $F$ never decreases, $u \le F(a) \le F(x)$.
#
# <!-- proof: Proof of Theorem D: the law of X -->
# The two events are therefore the same, and
#
# $$P(F^{-1}(U) \le x) = P(U \le F(x)) = F(x),$$
#
# because $U$ is uniform and $0 \le F(x) \le 1$. ∎
#
# <!-- step -->
# *Break it.* Without right-continuity, ($\Rightarrow$) is false. Let $G(x)$ be 0 for $x \le 0$ and 1 for $x > 0$. Then $G^{-1}(\tfrac12) = 0$, yet $G(0) = 0 < \tfrac12$.

# %% [markdown]
# <!-- slide: Three inverses -->
# Three laws can be inverted by hand.
#
# | Law | $F(x)$ | $F^{-1}(u)$ |
# | :-- | :-- | :-- |
# | $\mathrm{Ex}(\lambda)$ | $1 - e^{-\lambda x}$, $x > 0$ | $-\log(1-u)/\lambda$ |
# | Weibull, shape $k$, scale $b$ | $1 - e^{-(x/b)^k}$, $x > 0$ | $b\,(-\log(1-u))^{1/k}$ |
# | Cauchy | $\frac12 + \frac1\pi\arctan x$ | $\tan(\pi(u - \frac12))$ |

# %% slideshow={"slide_type": "skip"}
laws = {
    "Ex(2)": (lambda u: -np.log(1 - u) / 2, stats.expon(scale=1 / 2), (0, 3)),
    "Weibull, k = 2, b = 1": (lambda u: (-np.log(1 - u)) ** (1 / 2), stats.weibull_min(2), (0, 3)),
    "Cauchy": (lambda u: np.tan(np.pi * (u - 1 / 2)), stats.cauchy(), (-6, 6)),
}

# %% Transformed uniforms fit their laws
for (name, (inverse, law, window)), ax in zip(laws.items(), plots.row(3, 2.8)):
    x = cl.inverse_transform(inverse, 20_000, rng=1)
    plots.histogram(x, law, window=window, title=name, ax=ax)
plots.show("Transformed uniforms match the exponential, Weibull and Cauchy densities.")

# %% [markdown]
# A discrete $F$ is a staircase, and $F^{-1}(u)$ is the first value at which the running total of the probabilities reaches $u$.

# %% slideshow={"slide_type": "skip"}
x = cl.inverse_transform_discrete([0.2, 0.5, 0.3], 20_000, rng=1)
print("shares of 0, 1 and 2:", (np.bincount(x) / len(x)).round(3))

# %% [markdown]
# <!-- read -->
# **Predict, then try.** Press *Reset*, for the exponential law. <!-- ask: Where do the draws crowd? --> Where do the draws crowd together: where $F$ is steep, or where it is flat? <!-- ask: A jump of F --> What does a jump of $F$ do, as in the binomial law? <!-- ask: Break it: F for its inverse --> What goes wrong if you use $F$ in place of $F^{-1}$?

# %%
panels.inverse()

# %% [markdown]
# <details><summary>Answer</summary>
#
# They crowd where $F$ is steep, since a short stretch of $x$ then collects a long stretch of $u$; and the slope of $F$ is the density. <!-- answer --> A jump sends a whole interval of $u$ to one point, with probability equal to the jump. <!-- answer --> $F(U)$ is trapped between $F(0)$ and $F(1)$, and does not have the law $F$.
#
# </details>
#
# <!-- slide: The inverse transform, in short --> <!-- claim -->
# **Remember:** $F^{-1}(U) \sim F$ for every $F$, but you need $F$, constant and all, and it works on one coordinate at a time. <!-- show --> Try [11.1-1](../exercises/11_1_exercises.ipynb#11.1-1), and rebuild the proof of Theorem D in [11.1-P-1](../exercises/11_1_exercises.ipynb#11.1-P-1).

# %% [markdown]
# ## 4. Rejection sampling
#
# What if we can evaluate the **target** (目標分布) density $f$, but cannot invert $F$? <!-- step --> Find a density $g$ that we can draw from, and a constant $M$ with $f(x) \le M g(x)$ for all $x$. The curve $Mg$ is the *envelope*. <!-- step --> **Rejection sampling** (棄却法) repeats these steps, with fresh draws each time:
#
# 1. Draw $Y \sim g$ and, independently, $U$.
# 2. If $U \le \dfrac{f(Y)}{M g(Y)}$, accept, and output $X = Y$. Otherwise return to step 1.
#
# <!-- slide: Theorem E: the accepted draws are exact --> <!-- claim -->
# **Theorem E.** Let $f$ and $g$ be densities with $f \le Mg$, and let $F$ be the distribution function of $f$. In one trial,
#
# $$P(Y \le x,\ \text{accepted}) = \frac{F(x)}{M}. \tag{11.3}$$
#
# <!-- claim -->
# Hence a trial is accepted with probability $1/M$; the number of trials $T$ is geometric, $P(T = n) = (1 - 1/M)^{n-1}/M$, with mean $M$ and variance $M(M - 1)$; and $X$ has density $f$, independently of $T$.

# %% [markdown]
# <!-- proof: Proof of Theorem E: one trial -->
# *Proof.* Given $Y = y$, where $g(y) > 0$, the trial is accepted with probability $f(y)/(Mg(y))$. <!-- step --> **Here the envelope enters:** $P(U \le a) = a$ only if $a \le 1$. <!-- step --> Where $g = 0$, the envelope forces $f = 0$ too. So
#
# $$P(Y \le x,\ \text{accepted}) = \int_{-\infty}^x \frac{f(y)}{M g(y)}\,g(y)\,dy = \frac1M\int_{-\infty}^x f(y)\,dy = \frac{F(x)}{M}.$$
#
# <!-- proof: Proof of Theorem E: the whole loop -->
# Letting $x \to \infty$ gives $P(\text{accepted}) = 1/M$. <!-- step --> The event $\{T = n,\ X \le x\}$ means $n - 1$ rejections, and then an accepted $Y \le x$. Trials are independent, so
#
# $$P(T = n,\ X \le x) = \Bigl(1 - \frac1M\Bigr)^{n-1}\frac1M \cdot F(x).$$
#
# <!-- proof: Proof of Theorem E: the two laws -->
# Letting $x \to \infty$ gives the geometric law. Its probabilities sum to 1, so the loop ends almost surely. <!-- step --> A geometric law with success probability $p = 1/M$ has mean $1/p$ and variance $(1 - p)/p^2$. <!-- step --> Summing over $n$ instead gives $P(X \le x) = F(x)$. <!-- step --> The joint law is the product of the two, so $X$ and $T$ are independent. ∎
#
# <!-- read -->
# In several dimensions, replace "$\le x$" by "$\in A$" and $F(x)$ by $\int_A f$. Nothing else changes.

# %% [markdown]
# ### The best $M$, and no constant
#
# <!-- read -->
# Integrating $f \le Mg$ shows that $M \ge 1$. <!-- show --> Every $M$ that works is at least $f/g$ at every point where $g > 0$, and a smaller $M$ wastes fewer trials. So the best is $M = \sup f/g$, over those points. <!-- read --> None exists if that is infinite, or if $f > 0$ somewhere that $g = 0$.
#
# <!-- claim -->
# **Corollary.** Let $f = c\tilde f$ and $\tilde f \le \tilde M g$. Accepting when $U \le \tilde f(Y)/(\tilde M g(Y))$ gives draws from $f$, with acceptance probability $1/(c\tilde M)$.
#
# <!-- step -->
# *Proof.* Put $M = c\tilde M$. Then $f \le Mg$, and $f/(Mg) = \tilde f/(\tilde M g)$, so this is the test of Theorem E. ∎

# %% [markdown]
# <!-- slide: Rejection sampling as code -->
# The algorithm never uses $c$. Here it is for Beta(2, 2), with $\tilde f(x) = x(1-x)$, a uniform $g$, and $\tilde M = 1/4$. <!-- read --> Since $c = 6$, it should accept with probability $1/(6 \cdot \frac14) = 2/3$.


# %%
def draw_beta(rng):
    trials = 0
    while True:
        y, u, trials = rng.random(), rng.random(), trials + 1
        if u <= y * (1 - y) / (1 / 4):
            return y, trials


rng = np.random.default_rng(1)
x, trials = np.array([draw_beta(rng) for _ in range(10_000)]).T
print(f"accepted {len(x) / trials.sum():.3f} of the trials")
print(f"mean {np.mean(x):.3f} (exact 0.5), variance {np.var(x):.4f} (exact 0.05)")

# %% [markdown]
# <!-- slide: Three envelopes -->
# Three examples, each with its best $M$.
#
# - **Beta(2, 2)** under $U(0, 1)$. $f/g = 6x(1-x)$ is largest at $x = 1/2$, so $M = 3/2$. <!-- step -->
# - **$N(0, 1)$** under the Laplace density $e^{-|x|}/2$. $f/g = \sqrt{2/\pi}\,e^{|x| - x^2/2}$ is largest at $|x| = 1$, so $M = \sqrt{2e/\pi}$. <!-- step -->
# - **Gamma(3)** under $\mathrm{Ex}(1/3)$. $f/g = \frac32 x^2 e^{-2x/3}$ is largest at $x = 3$, so $M = 27/(2e^2)$.

# %% slideshow={"slide_type": "skip"}
examples = {
    "Beta(2, 2)": (stats.beta(2, 2), stats.uniform(), 3 / 2),
    "N(0, 1)": (stats.norm(), stats.laplace(), np.sqrt(2 * np.e / np.pi)),
    "Gamma(3)": (stats.gamma(3), stats.expon(scale=3), 27 / (2 * np.e**2)),
}
results = {
    name: cl.rejection_sample(f, g, M, 20_000, rng=1) for name, (f, g, M) in examples.items()
}

for name, (_, _, M) in examples.items():
    rate, trials = results[name].accept_rate, results[name].trials
    print(f"{name:10}  accepted {rate:.3f} (1/M = {1 / M:.3f});", end=" ")
    print(f"variance of T {trials.var():.2f} (exact {M * (M - 1):.2f})")

# %% The gap is wasted work
for (name, (f, g, M)), ax in zip(examples.items(), plots.row(3)):
    grid = np.linspace(*f.ppf([0.0001, 0.9999]), 301)
    ax.plot(grid, M * g.pdf(grid), color=plots.PROPOSAL, label="envelope M·g")
    plots.histogram(results[name].samples, f, window=(grid[0], grid[-1]), title=name, ax=ax)
plots.show("Each envelope touches its target, and the accepted draws match the target.")

# %% [markdown]
# Each best envelope touches its target. The area between the two curves is the wasted work.

# %% [markdown]
# ### Why rejection fails in high dimensions
#
# Take $f = N(0, I)$ and $g = N(0, s^2 I)$ in $d$ dimensions, with $s > 1$. Then
#
# $$\frac{f(x)}{g(x)} = s^d \exp\Bigl(-\frac{|x|^2}{2}\bigl(1 - s^{-2}\bigr)\Bigr),$$
#
# which is largest at $x = 0$. So $M = s^d$. <!-- read --> A small mismatch in each coordinate multiplies up. <!-- step --> Even a proposal only a tenth too wide is hopeless:

# %% tags=["output-only"]
for d in [1, 10, 100, 1000]:
    print(f"d = {d:4}: {1.1**d:.3g} trials for each draw")

# %% [markdown]
# <!-- slide: The reason for MCMC -->
# Importance weights degenerate for the same reason. Both methods need a $g$ that is close to $f$ everywhere at once. <!-- claim --> This is the reason for MCMC, which needs only a good *next step*.
#
# <!-- read -->
# **Predict, then try.** In the next panel $s = 1.5$. Press *Reset*, for the best $M$ in one dimension. <!-- ask: Break it: an envelope that is too low --> If you halve $M$, more points are accepted; where does the histogram go wrong? <!-- ask: Rejection in 20 dimensions --> Press *Reset* again. How many of the 20,000 points will survive in dimension 20?

# %%
panels.rejection()

# %% [markdown]
# <details><summary>Answer</summary>
#
# The peak is cut off. The acceptance probability cannot exceed 1, so the integrand in the proof becomes $\min\{f, Mg\}/M$, and the output's density is proportional to that. <!-- read --> Too large an $M$ is only slow. <!-- answer --> In dimension 20, about six points survive.
#
# </details>

# %% [markdown]
# <!-- read -->
# The library will not make that mistake quietly. It stops as soon as it sees the envelope below the target.

# %% slideshow={"slide_type": "skip"}
try:
    cl.rejection_sample(stats.beta(2, 2), stats.uniform(), M=1, n=1000, rng=1)
except ValueError as error:
    print(error)

# %% [markdown]
# <!-- read -->
# It can only check the points that it draws, so proving $f \le Mg$ remains your job.
#
# <!-- slide: Rejection sampling, in short --> <!-- claim -->
# **Remember:** rejection gives exact, independent draws without the constant, at a cost of $M$ trials each. <!-- show --> Try [11.1-2](../exercises/11_1_exercises.ipynb#11.1-2) and [11.1-X-1](../exercises/11_1_exercises.ipynb#11.1-X-1), and rebuild the proof of Theorem E in [11.1-P-2](../exercises/11_1_exercises.ipynb#11.1-P-2).

# %% [markdown]
# ## 5. Markov chains
#
# <!-- read -->
# Can dependent draws serve as well as independent ones? <!-- show --> A sequence $X_0, X_1, \dots$ is a **Markov chain** (マルコフ連鎖) if it has the *Markov property*: given the present, the past adds nothing,
#
# $$P(X_{t+1} \in A \mid X_0, \dots, X_t) = P(X_{t+1} \in A \mid X_t).$$
#
# <!-- step -->
# It is *time-homogeneous*, as all our chains are, if this rule is the same for every $t$. The rule is then the **transition kernel** (推移核)
#
# $$K(x, A) = P(X_{t+1} \in A \mid X_t = x).$$
#
# <!-- slide: Densities, matrices and atoms -->
# If $K(x, A) = \int_A k(x, y)\,dy$, we call $k$ the *transition density*. <!-- step --> On finitely many states the kernel is a *transition matrix*, $P_{ij} = P(X_{t+1} = j \mid X_t = i)$, whose rows sum to 1. If $X_0$ has the law $\mu$, a row vector, then $X_t$ has the law $\mu P^t$.
#
# <!-- step -->
# We shall also need chains that can stay exactly where they are. Their kernel has an *atom* at $x$:
#
# $$K(x, A) = \int_A k(x, y)\,dy + s(x)\,1_A(x), \qquad s(x) = 1 - \int k(x, y)\,dy.$$

# %% [markdown]
# <!-- slide: A stationary distribution -->
# A density $\pi$ is a **stationary distribution** (定常分布) if a step keeps it: $X_t \sim \pi$ implies $X_{t+1} \sim \pi$. <!-- step --> In symbols, $\int \pi(x) K(x, A)\,dx = \int_A \pi(y)\,dy$ for every set $A$. For a matrix this is $\pi P = \pi$, and for a kernel with a transition density it is
#
# $$\int \pi(x)\,k(x, y)\,dx = \pi(y) \tag{11.4}$$
#
# for almost every $y$. <!-- step --> Think of $\pi(x)k(x, y)$ as the *flow* of probability from $x$ to $y$. Then (11.4) says that the total flow into each point replaces what was there.
#
# <!-- slide: Detailed balance -->
# That is hard to check, because it is an integral, and integrals are what we cannot do. A stronger condition is easier. <!-- claim --> The chain satisfies **detailed balance** (詳細つり合い) with $\pi$ if, for all $x$ and $y$,
#
# $$\pi(x)\,k(x, y) = \pi(y)\,k(y, x). \tag{11.5}$$
#
# <!-- step -->
# Every flow equals the flow back. This is checked point by point, and the constant of $\pi$ cancels from it.

# %% [markdown]
# <!-- slide: Proposition 11.4: balance gives stationarity --> <!-- claim -->
# **Proposition 11.4.** If a kernel of either form above, with or without the atom, satisfies (11.5) for a density $\pi$, then $\pi$ is stationary.
#
# <!-- step -->
# *Proof.* Without an atom, integrate (11.5) over $x$. Since $k(y, \cdot)$ is a density, we get (11.4):
#
# $$\int \pi(x)k(x, y)\,dx = \pi(y)\int k(y, x)\,dx = \pi(y).$$
#
# <!-- proof: Proof of Proposition 11.4, with an atom -->
# With an atom, $\int k(y, x)\,dx$ is only $1 - s(y)$, and the probability that stays put makes up the difference. <!-- step --> For any set $A$,
#
# $$\begin{aligned}
# \int \pi(x) K(x, A)\,dx &= \int_A \int \pi(x)k(x, y)\,dx\,dy + \int_A \pi(x)s(x)\,dx && \text{(Tonelli)} \\
# &= \int_A \pi(y) \int k(y, x)\,dx\,dy + \int_A \pi(y)s(y)\,dy && \text{(by 11.5)} \\
# &= \int_A \pi(y)\,\bigl(1 - s(y) + s(y)\bigr)\,dy = \int_A \pi(y)\,dy. && \blacksquare
# \end{aligned}$$

# %% [markdown]
# <!-- read -->
# A chain is *reversible* if, when $X_t \sim \pi$, the pair $(X_t, X_{t+1})$ has the same law as $(X_{t+1}, X_t)$. Detailed balance makes it so, because by (11.5) the following is symmetric in $A$ and $B$:
#
# $$P(X_t \in A,\ X_{t+1} \in B) = \int_A \int_B \pi(x)k(x, y)\,dy\,dx + \int_{A \cap B} \pi(x)s(x)\,dx.$$
#
# <!-- slide: Balanced flows are symmetric -->
# On three states we can see the flows. Detailed balance says that their matrix is symmetric.

# %% tags=["output-only"]
P = np.array([[0.7, 0.2, 0.1], [0.4, 0.4, 0.2], [0.2, 0.2, 0.6]])
print("π =", cl.stationary(P).round(3), " detailed balance:", cl.detailed_balance(P))
print(cl.flows(P).round(3))

# %% [markdown]
# <!-- slide: Stationary, but not balanced -->
# **The converse of Proposition 11.4 is false.** Let a chain go round $0 \to 1 \to 2 \to 0$, moving on with probability 0.8 and otherwise staying. <!-- step --> Every column of its matrix sums to 1, so the uniform law is stationary. But the flow from 0 to 1 is positive, and the flow back is zero.

# %% tags=["output-only"]
cycle = np.array([[0.2, 0.8, 0], [0, 0.2, 0.8], [0.8, 0, 0.2]])
print("π =", cl.stationary(cycle).round(3), " detailed balance:", cl.detailed_balance(cycle))
print(cl.flows(cycle).round(3))

# %% [markdown]
# ### From stationarity to averages
#
# Stationarity says that a chain which starts in $\pi$ stays in $\pi$. But we cannot start there. To get there we need more. Write $\pi(A) = \int_A \pi$.
#
# <!-- step -->
# - The chain is *$\pi$-irreducible* if, from every start, every set with $\pi(A) > 0$ has a positive probability of being reached. Otherwise it is *reducible*. <!-- step -->
# - It is *Harris recurrent* if, from every start, every such set is reached with probability 1. <!-- step -->
# - It is *periodic* if there are $d \ge 2$ disjoint sets, each with $\pi(A_i) > 0$, such that from $A_i$ it always moves to $A_{i+1}$, and from $A_d$ to $A_1$. Otherwise it is *aperiodic*.
#
# <!-- slide: The ergodic theorem --> <!-- claim -->
# **The ergodic theorem** (quoted without proof). Let the chain be $\pi$-irreducible, with stationary distribution $\pi$, and let $\int |h|\pi < \infty$. Then $\pi$ is its only stationary distribution, and from $\pi$-almost every start,
#
# $$\frac1N\sum_{t=1}^N h(X_t) \to \int h(x)\,\pi(x)\,dx \quad\text{almost surely.}$$
#
# <!-- step -->
# If the chain is also aperiodic, the law of $X_t$ converges too: the *total variation distance* $\sup_A |P(X_t \in A) - \pi(A)|$ tends to 0. <!-- step --> Under Harris recurrence, both statements hold from every start.
#
# <!-- read -->
# So (11.1) survives the loss of independence. Its error formula $\sigma^2/N$ does not; [chapter U18](U18_practice.ipynb#7.-Autocorrelation-and-ESS) supplies the replacement.

# %% [markdown]
# ### Break it: a periodic chain, and a reducible one
#
# The uniform law is stationary for all three chains below. We follow each from state 0, and compare two things with it: the shares of time that one long path spends in each state, and the law of $X_t$ at a late time.

# %% tags=["output-only"]
chains = {
    "irreducible, aperiodic": cycle,
    "periodic": [[0, 1, 0], [0, 0, 1], [1, 0, 0]],
    "reducible": [[0.6, 0.4, 0], [0.4, 0.6, 0], [0, 0, 1]],
}
for name, matrix in chains.items():
    shares = np.bincount(cl.simulate_chain(matrix, 0, 30_000, rng=1), minlength=3) / 30_000
    law = cl.marginals(matrix, 0, 100)[-1]
    print(f"{name:23} shares of time {shares.round(2)}, law of X₁₀₀ {law.round(2)}")

# %% [markdown]
# The periodic chain's law never settles, yet its averages are right: aperiodicity is needed only for the law. <!-- step --> The reducible chain never finds state 2, so even its averages are wrong, although it satisfies detailed balance.

# %% [markdown]
# <!-- read -->
# **Predict, then try.** <!-- ask: Which flows balance? --> Press *Reset*, and take $t$ to its end. Which of the four chains then have equal flows both ways? <!-- ask: Does staying put cure a chain? --> Does a little extra chance of staying put, say $0.2$, cure the periodic chain? Does it cure the reducible one?

# %%
panels.flows()

# %% [markdown]
# <details><summary>Answer</summary>
#
# The reversible and the reducible chain end with equal flows. The circulating chain keeps a net current for ever, and converges all the same. <!-- answer --> Any chance of staying breaks the period, so the periodic chain is cured. No amount of staying opens a way to state 2, so the reducible chain is not.
#
# </details>
#
# <!-- slide: Markov chains, in short --> <!-- claim -->
# **Remember:** detailed balance gives stationarity, and stationarity with irreducibility gives correct averages. <!-- show --> Try [11.1-3](../exercises/11_1_exercises.ipynb#11.1-3), and rebuild the proof of Proposition 11.4 in [11.1-P-5](../exercises/11_1_exercises.ipynb#11.1-P-5).

# %% [markdown]
# ## 6. Metropolis-Hastings
#
# <!-- read -->
# Section 5 began with a chain and found its $\pi$. <!-- show --> Can we begin with $\pi$ and build the chain? <!-- step --> Take any proposal density $q(x, \cdot)$, which suggests a move from $x$. Its flows $\pi(x)q(x, y)$ and $\pi(y)q(y, x)$ will not balance. <!-- claim --> So turn back just enough of the larger flow to make it equal to the smaller.
#
# <!-- slide: The MH algorithm -->
# The **Metropolis–Hastings** (MH) algorithm starts at a point with $\pi(X_0) > 0$. From $X_t = x$:
#
# 1. Draw $Y \sim q(x, \cdot)$ and, independently, $U$.
# 2. If $U < \alpha(x, Y)$, set $X_{t+1} = Y$. Otherwise set $X_{t+1} = x$: on rejection, **$x$ is recorded again**.
#
# <!-- step -->
# The **acceptance probability** (採択確率) is
#
# $$\alpha(x, y) = \min\Bigl\{1,\ \frac{\pi(y)\,q(y, x)}{\pi(x)\,q(x, y)}\Bigr\}, \tag{11.6}$$
#
# and we set $\alpha = 1$ if the denominator is 0. The constant of $\pi$ cancels, so we need not know it. The factor $q(y, x)/q(x, y)$ is the *Hastings term*. <!-- read --> Every MH sampler in the library runs these steps in one loop, which `cl.mh_loop??` shows.

# %% [markdown]
# <!-- slide: Theorem F: MH keeps its target --> <!-- claim -->
# **Theorem F.** For any density $\pi$ and any proposal density $q$, the MH chain satisfies detailed balance with $\pi$. Hence $\pi$ is stationary.
#
# <!-- step -->
# *Proof.* To move from $x$ to $y \ne x$, the chain must propose $y$ and accept it. <!-- step --> So its kernel has the form of section 5, with $k(x, y) = q(x, y)\,\alpha(x, y)$, and an atom $s(x)$ for the rejections. <!-- proof: Proof of Theorem F: the flow is symmetric --> If $\pi(x)q(x, y) > 0$, then
#
# $$\pi(x)\,k(x, y) = \pi(x)q(x, y)\min\Bigl\{1,\ \frac{\pi(y)q(y, x)}{\pi(x)q(x, y)}\Bigr\} = \min\{\pi(x)q(x, y),\ \pi(y)q(y, x)\}.$$
#
# <!-- step -->
# If $\pi(x)q(x, y) = 0$, the two ends of this line are both 0, so they are equal still. <!-- step --> The right side is symmetric in $x$ and $y$, and therefore equals $\pi(y)k(y, x)$ as well. That is (11.5), which for $y = x$ is trivial. <!-- step --> Proposition 11.4, in its form with an atom, gives stationarity. ∎

# %% [markdown]
# <!-- slide: Irreducibility depends on the proposal --> <!-- read -->
# Irreducibility is a separate matter, and depends on $q$. <!-- show --> A proposal with $\pi(y) = 0$ has $\alpha = 0$, so the chain almost surely stays in $S = \{\pi > 0\}$; take $S$ as its state space. <!-- step --> If $q(x, y) > 0$ for all $x, y \in S$, then $k(x, y) > 0$ there too, and any set with $\pi(A) > 0$ can be reached in one step. So the chain is $\pi$-irreducible. <!-- read --> It is aperiodic too, since from a point of any set $A_1$ with $\pi(A_1) > 0$ it can be in $A_1$ again after one step. The ergodic theorem therefore applies.
#
# <!-- step -->
# A normal random walk, whose proposal density is positive everywhere, is one such case. A walk with short, bounded steps is not: it can never cross a wide gap in $S$.

# %% [markdown]
# ### Two special cases
#
# A *random walk* proposes $Y = x + Z$, where $Z$ has a density symmetric about 0. Then $q(x, y) = q(y, x)$, the Hastings term is 1, and
#
# $$\alpha(x, y) = \min\{1,\ r\}, \qquad r = \pi(y)/\pi(x).$$
#
# <!-- slide: The independence sampler -->
# The **independence sampler** (独立型MH法) proposes from one density wherever it is, $q(x, y) = g(y)$. Suppose that $g > 0$ wherever $\pi > 0$, which makes the chain irreducible. <!-- step --> With the importance weight $w = \pi/g$,
#
# $$\alpha(x, y) = \min\Bigl\{1,\ \frac{\pi(y)\,g(x)}{\pi(x)\,g(y)}\Bigr\} = \min\Bigl\{1,\ \frac{w(y)}{w(x)}\Bigr\}.$$
#
# <!-- step -->
# It resembles rejection sampling, but needs no $M$, and repeats a point where rejection would try again. <!-- read --> Like importance sampling, it needs a $g$ with heavy enough tails: at a point of huge weight it sticks.
#
# <!-- read -->
# **Predict, then try.** The next panel runs a random walk on $N(0, 1)$. Press *Reset*, which stops at a proposal. <!-- ask: Guess the decision --> Guess the decision, press *Step* to see it, and again for the next proposal. <!-- ask: The narrowest and the widest proposal --> Then go to the last step. With the narrowest proposal, what is $r$ close to? With the widest, which colour will the pile be?

# %%
panels.step_viewer()

# %% [markdown]
# <details><summary>Answer</summary>
#
# <!-- answer -->
# Tiny steps have $r$ near 1, so nearly all are accepted, but the chain crawls. Huge steps mostly have $r$ near 0, and the pile turns red with repeats. <!-- read --> Theorem F and the ergodic theorem cover both: a normal proposal's width decides the speed, never the limit.
#
# </details>

# %% [markdown]
# ### Break it: no Hastings term
#
# On finitely many states we can write the kernel down and find its limit exactly. This proposal, on a ring of four states, prefers to go one way.

# %% tags=["output-only"]
pi = np.array([0.1, 0.2, 0.3, 0.4])
Q = 0.8 * np.roll(np.eye(4), 1, axis=1) + 0.2 * np.roll(np.eye(4), -1, axis=1)


def kernel(hastings):
    P = np.zeros((4, 4))
    for x, y in np.argwhere(Q > 0):
        ratio = pi[y] / pi[x] * (Q[y, x] / Q[x, y] if hastings else 1)
        P[x, y] = Q[x, y] * min(1, ratio)
    return P + np.diag(1 - P.sum(axis=1))  # rejections stay put


print("the same as cl.mh_matrix:", np.allclose(kernel(True), cl.mh_matrix(pi, Q)))
print("with the term:   ", cl.stationary(kernel(True)).round(3))
print("without the term:", cl.stationary(kernel(False)).round(3))

# %% [markdown]
# The broken chain converges perfectly well, to the wrong distribution. Nothing in its output would warn you.

# %% [markdown]
# <!-- slide: The log-normal walk --> <!-- read -->
# The same happens on the line. <!-- show --> For a positive parameter it is natural to propose $Y = x e^{\sigma Z}$ with $Z \sim N(0, 1)$, the *log-normal walk*. Its density is
#
# $$q(x, y) = \frac{1}{y\,\sigma\sqrt{2\pi}}\exp\Bigl(-\frac{(\log y - \log x)^2}{2\sigma^2}\Bigr), \qquad\text{so}\qquad \frac{q(y, x)}{q(x, y)} = \frac{y}{x}.$$
#
# <!-- step -->
# Dropping the term leaves the ratio $\pi(y)/\pi(x)$. That is the *correct* ratio for the target $\pi(x)/x$, so by Theorem F the chain aims at that instead, provided that it can be normalised.
#
# <!-- read -->
# **Predict, then try.** In the next panel a thousand chains start together at 10, aiming at Gamma(3), whose density is proportional to $x^2 e^{-x}$. <!-- ask: A thousand chains at once --> Their histogram at step $t$ shows the law of $X_t$. Press *Reset*, for step 5, and drag $t$ to its end. Does the histogram stop changing once it reaches the target? <!-- ask: The crowd without its Hastings term --> Where will its mean settle if the Hastings term is dropped, or turned upside down?

# %%
panels.crowd()

# %% [markdown]
# <details><summary>Answer</summary>
#
# Every chain keeps moving, like the one that is drawn, but the histogram stays, apart from chance: that is stationarity. <!-- answer --> Without the term the limit is proportional to $x e^{-x}$, which is Gamma(2), with mean 2. With it inverted the limit is $\pi(x)/x^2$, which is $\mathrm{Ex}(1)$, with mean 1.
#
# </details>

# %% [markdown]
# ### The truncated Poisson again
#
# <!-- read -->
# We can now sample the posterior of section 0. <!-- show --> On the log scale, (11.6) is a sum of four terms.

# %%
counts = np.repeat([1, 2, 3, 4, 6], [7, 6, 4, 2, 1])


def log_pi(lam):
    return counts.sum() * np.log(lam) - len(counts) * np.log(np.expm1(lam)) - lam


def propose(x, rng):
    return x * np.exp(0.4 * rng.standard_normal())


def log_q(x, y):
    return -np.log(y) - np.log(y / x) ** 2 / (2 * 0.4**2)


def mh_step(x, rng):
    y = propose(x, rng)
    log_ratio = log_pi(y) + log_q(y, x) - log_pi(x) - log_q(x, y)
    return y if np.log(rng.random()) < log_ratio else x


# %% [markdown]
# <!-- read -->
# We run that step in a loop, and beside it the library's general sampler and an independence sampler. The first 1,000 draws of each are dropped, since they remember the start. With one parameter, numerical integration can be the judge.

# %% slideshow={"slide_type": "skip"}
rng, path = np.random.default_rng(1), [1.0]
for _ in range(10_999):
    path.append(mh_step(path[-1], rng))

general = cl.metropolis_hastings(log_pi, [1.0], propose, log_q, 11_000, 1000, rng=2)
g = stats.gamma(6, scale=1 / 3)
independent = cl.independence_sampler(log_pi, g, [1.0], 11_000, 1000, rng=3)

c = 1 / integrate.quad(lambda lam: np.exp(log_pi(lam)), 0, 10)[0]
mean = integrate.quad(lambda lam: lam * c * np.exp(log_pi(lam)), 0, 10)[0]
print(f"mean by quadrature: {mean:.3f}")
draws = {"our loop": path[1000:], "general MH": general.draws, "independence": independent.draws}
cl.summary(draws)[["mean", "mcse_mean"]].round(3)

# %% [markdown]
# <!-- read -->
# The last column is the standard error of the mean, allowing for the dependence between draws.

# %% The posterior of section 0, at last
title = "MH recovers the posterior without knowing c"
plots.histogram({"λ": path[1000:]}, lambda lam: c * np.exp(log_pi(lam)), title=title)
plots.show("The histogram of the chain matches the posterior density found by quadrature.")

# %% [markdown]
# <!-- claim -->
# **Remember:** $\pi(x)k(x, y) = \min\{\pi(x)q(x, y),\ \pi(y)q(y, x)\}$ is symmetric, and that is the whole proof. <!-- read --> Try [11.1-X-2](../exercises/11_1_exercises.ipynb#11.1-X-2), and rebuild the proof of Theorem F in [11.1-P-3](../exercises/11_1_exercises.ipynb#11.1-P-3). To learn how to tune and judge such a run, read [chapter U18](U18_practice.ipynb).

# %% [markdown]
# ## 7. The Gibbs sampler
#
# <!-- read -->
# MH leaves us to choose a proposal. Can the target choose one for us? In this section a subscript is a coordinate, not a time, and a prime marks the next state. <!-- show --> Write $x = (x_1, \dots, x_d)$, and $x_{-i}$ for all the coordinates but the $i$th. The **full conditional** (完全条件付き分布) of coordinate $i$ is
#
# $$\pi(x_i \mid x_{-i}) = \frac{\pi(x)}{\pi_{-i}(x_{-i})}, \qquad \pi_{-i}(x_{-i}) = \int \pi(x)\,dx_i,$$
#
# defined wherever the marginal density $\pi_{-i}$ is positive and finite, which is almost surely so under $\pi$. <!-- step --> As a function of $x_i$ it is proportional to $\pi(x)$, and it is often a standard law even when $\pi$ is not.
#
# <!-- slide: Updates and sweeps -->
# An *update* of coordinate $i$ replaces $x_i$ by a draw from $\pi(\cdot \mid x_{-i})$, and leaves the others alone. <!-- step --> The **Gibbs sampler** (Gibbsサンプラー) updates coordinates $1, \dots, d$ in turn, each time using the **newest** values of the others. One such pass is a *sweep*.
#
# <!-- slide: Theorem G: Gibbs keeps its target --> <!-- claim -->
# **Theorem G.** One update keeps $\pi$: if $X \sim \pi$, then the updated point $X'$ has the law $\pi$ too. Hence $\pi$ is stationary for a sweep.

# %% [markdown]
# <!-- step -->
# *Proof.* The update copies the other coordinates, so $X'_{-i} = X_{-i}$, which has the density $\pi_{-i}$. <!-- step --> Given $X'_{-i}$, the new coordinate $X'_i$ has the density $\pi(\cdot \mid X'_{-i})$, by construction. <!-- step --> A joint density is a marginal times a conditional, so $X'$ has the density
#
# $$\pi_{-i}(x_{-i})\,\pi(x_i \mid x_{-i}) = \pi(x).$$
#
# <!-- step -->
# In a sweep, the first update turns $\pi$ into $\pi$, so the second receives $\pi$ and returns it, and so on, by induction. ∎
#
# <!-- read -->
# The same holds if each coordinate to update is chosen at random, independently of the state, since the claim is true for every choice. Irreducibility must again be checked separately. It fails, for instance, for the uniform law on the two squares $[0, 1]^2$ and $[2, 3]^2$, since no move along an axis leads from one to the other.

# %% [markdown]
# <!-- slide: Theorem H: Gibbs never rejects --> <!-- claim -->
# **Theorem H.** One update is an MH step with $\alpha = 1$.
#
# <!-- step -->
# *Proof.* Hold $x_{-i}$ fixed, so that the step moves along a line, and densities are taken along that line. <!-- step --> From $x$, with $\pi(x) > 0$, propose $y$ with $y_{-i} = x_{-i}$ and $q(x, y) = \pi(y_i \mid x_{-i})$. The way back has $q(y, x) = \pi(x_i \mid x_{-i})$. <!-- step --> Factorising $\pi(y)$ and $\pi(x)$, the ratio in (11.6) is
#
# $$\frac{\pi(y)\,q(y, x)}{\pi(x)\,q(x, y)} = \frac{\pi_{-i}(x_{-i})\,\pi(y_i \mid x_{-i}) \cdot \pi(x_i \mid x_{-i})}{\pi_{-i}(x_{-i})\,\pi(x_i \mid x_{-i}) \cdot \pi(y_i \mid x_{-i})} = 1. \qquad \blacksquare$$
#
# <!-- read -->
# Here is that ratio for one move on a normal target with correlation 0.8, whose conditionals we derive next.

# %% slideshow={"slide_type": "skip"}
pi = stats.multivariate_normal([0, 0], [[1, 0.8], [0.8, 1]]).pdf
x, y = (0.3, 1.5), (-2.0, 1.5)
q = stats.norm(0.8 * x[1], 0.6).pdf  # the full conditional of the first coordinate

ratio = pi(y) * q(x[0]) / (pi(x) * q(y[0]))
print(f"π(y)/π(x) = {pi(y) / pi(x):.2g}, but the whole ratio is {ratio:.6f}")

# %% [markdown]
# So Gibbs never rejects, and has nothing to tune. That does not make it fast.

# %% [markdown]
# ### The bivariate normal
#
# Let $X_1$ and $X_2$ be jointly normal, each $N(0, 1)$, with correlation $\rho$, $|\rho| < 1$. Their density is proportional to $\exp\bigl(-(x_1^2 - 2\rho x_1 x_2 + x_2^2)/(2(1 - \rho^2))\bigr)$. <!-- step --> Completing the square in $x_1$ gives $X_1 \mid X_2 \sim N(\rho X_2,\ 1 - \rho^2)$, and likewise the other way. <!-- step --> With $\tau = \sqrt{1 - \rho^2}$ and fresh standard normals $Z_1$ and $Z_2$, a sweep is
#
# $$X_1' = \rho X_2 + \tau Z_1, \qquad X_2' = \rho X_1' + \tau Z_2.$$

# %% A Gibbs sampler as code
rho, rng = 0.8, np.random.default_rng(1)
tau = np.sqrt(1 - rho**2)

x1, x2, path = 0.0, 0.0, []
for _ in range(20_000):
    x1 = rho * x2 + tau * rng.standard_normal()
    x2 = rho * x1 + tau * rng.standard_normal()  # uses the new x1
    path.append((x1, x2))
path = np.array(path)
print(f"sds {path.std(axis=0).round(2)}, correlation {np.corrcoef(path.T)[0, 1]:.2f}")

# %% [markdown]
# <!-- slide: Theorem I: how fast a sweep forgets --> <!-- claim -->
# **Theorem I.** Start this chain in $\pi$. Then each coordinate has lag-1 **autocorrelation** (自己相関), its correlation with itself one sweep later, equal to $\rho^2$. If $\rho \ne 0$, the sweep is not reversible.
#
# <!-- step -->
# *Proof.* All the variances are 1, by Theorem G, and the $Z$s are independent of $X$. So
#
# $$\operatorname{Cov}(X_1', X_1) = \rho\operatorname{Cov}(X_2, X_1) = \rho^2, \qquad \operatorname{Cov}(X_1', X_2) = \rho,$$
#
# <!-- step -->
# $$\operatorname{Cov}(X_2', X_2) = \rho\operatorname{Cov}(X_1', X_2) = \rho^2, \qquad \operatorname{Cov}(X_2', X_1) = \rho\operatorname{Cov}(X_1', X_1) = \rho^3.$$
#
# <!-- step -->
# The left column is the first claim. If $(X, X')$ had the same law as $(X', X)$, the two covariances on the right would be equal. But $\rho \ne \rho^3$ when $0 < |\rho| < 1$. ∎

# %% [markdown]
# <!-- read -->
# So a fixed-order sweep is stationary without detailed balance, though each of its updates is reversible: given $X_{-i}$, the old and the new coordinate are independent draws from one law, so swapping them changes nothing.

# %% slideshow={"slide_type": "skip"}
old, new = path[:-1], path[1:]
print("covariances of (X₁′, X₂′), in rows, with (X₁, X₂), in columns:")
print((new.T @ old / len(old)).round(2), f"  ρ, ρ², ρ³ = {rho}, {rho**2:.2f}, {rho**3:.2f}")

# %% [markdown]
# <!-- read -->
# The library's `gibbs` takes a list of full conditionals, and updates them in a fixed or a random order.

# %% slideshow={"slide_type": "skip"}
conditionals = [
    lambda x, rng: rng.normal(rho * x[1], tau),
    lambda x, rng: rng.normal(rho * x[0], tau),
]
for order in ["fixed", "random"]:
    run = cl.gibbs(conditionals, starts=[[0, 0]], n_iter=11_000, warmup=1000, rng=1, order=order)
    x1, x2 = run.draws[0].T
    correlation, lag_one = np.corrcoef(x1, x2)[0, 1], cl.acf(x1)[1]
    print(f"{order:6}: correlation {correlation:.2f}, lag-1 autocorrelation {lag_one:.2f}")

# %% [markdown]
# <!-- read -->
# Both orders reach the target. Here the random order is slower, since it sometimes redraws one coordinate twice running.

# %% [markdown]
# ### Break it: both at once
#
# It is tempting to update both coordinates from the *old* state:
#
# $$X_1' = \rho X_2 + \tau Z_1, \qquad X_2' = \rho X_1 + \tau Z_2.$$
#
# <!-- read -->
# The second draw is now conditioned on a value that is no longer there, so the proof of Theorem G does not apply. <!-- step --> Each new coordinate is still $N(0, 1)$ if the old ones were, since $\rho^2 + \tau^2 = 1$. But
#
# $$\operatorname{Cov}(X_1', X_2') = \rho^2\operatorname{Cov}(X_1, X_2),$$
#
# so the covariance shrinks by the factor $\rho^2$ at every sweep, and tends to 0. The chain keeps the marginals and loses the correlation.
#
# <!-- read -->
# **Predict, then try.** Press *Reset* in the next panel, for $\rho = 0.8$. <!-- ask: The zigzag --> What happens to the zigzag and to the autocorrelation as $\rho$ nears 1? <!-- ask: The faulty update --> Press *Reset* again, and switch the faulty update on. Would a histogram of $x_1$ reveal the fault?

# %%
panels.gibbs_zigzag()

# %% [markdown]
# <details><summary>Answer</summary>
#
# The steps shrink like $\tau$, and the autocorrelation $\rho^{2k}$ at lag $k$ dies ever more slowly. <!-- answer --> A histogram would reveal nothing, since each marginal is exactly right. The joint plot shows the cloud spilling out of the ellipse. <!-- read --> The autocorrelation changes too, to 0 at odd lags, so the faulty chain even seems to mix faster.
#
# </details>

# %% [markdown]
# <!-- slide: The Gibbs sampler, in short --> <!-- claim -->
# **Remember:** each update keeps $\pi$, and so does any sequence of updates chosen without looking at the state, provided that each sees the newest values. <!-- show --> Try [11.1-4](../exercises/11_1_exercises.ipynb#11.1-4) and [11.1-X-3](../exercises/11_1_exercises.ipynb#11.1-X-3), and rebuild the proof of Theorem G in [11.1-P-4](../exercises/11_1_exercises.ipynb#11.1-P-4).
#
# ### The chapter in one table
#
# | Method | Needs | Gives | Fails when |
# | :-- | :-- | :-- | :-- |
# | Inverse transform | $F^{-1}$ | independent draws | $F$ is out of reach |
# | Rejection | $\tilde f \le \tilde M g$ | independent draws | $M$ is too small, or huge |
# | Importance sampling | $g > 0$ where $f > 0$ | weighted draws | $g$ has light tails |
# | Metropolis–Hastings | $\pi$ up to a constant | a reversible chain | the chain is reducible, or nearly so |
# | Gibbs | the full conditionals | a chain with no rejections | coordinates are strongly dependent |
#
# <!-- read -->
# The theorems promise the right answer in the limit. [Chapter U18](U18_practice.ipynb) is about deciding whether a finite run has come close enough.

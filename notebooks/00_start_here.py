# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3 (ipykernel)
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Start here
#
# This is a course on Markov chain Monte Carlo (MCMC). It assumes calculus, probability, Bayes' rule and a little NumPy.
#
# Choose **Run ▸ Run All Cells**, and the picture below comes alive. Drag *proposal sd* to each end, then move *start* and *warmup*. By the end of the course you will be able to explain everything that happens.

# %%
from course_lib import panels

panels.explorer()

# %% [markdown]
# ## The course
#
# The two chapters can be read in either order. Begin with U18 if you want to use MCMC, and with 11.1 if you want to know why it works.
#
# | Read | To learn | Then do |
# | :-- | :-- | :-- |
# | [Chapter U18: MCMC in practice](U18_practice.ipynb) | how to run MCMC and judge the result | [Exercises U18](../exercises/U18_exercises.ipynb) |
# | [Chapter 11.1: why MCMC works](11_1_theory.ipynb) | the theorems and their proofs | [Exercises 11.1](../exercises/11_1_exercises.ipynb) |
# | [The convergence clinic](U18_clinic.ipynb) | how runs go wrong, and how to repair them | the last three exercises of U18 |
# | [The workflow in Stan](U18_stan.ipynb) | the same workflow in a professional tool | |
#
# There is also a [glossary](../docs/glossary.md#Glossary) in English and Japanese, and a [reference](../docs/library.md#The-library) for `course_lib`.
#
# ## Good to know
#
# - A panel shows a still picture until you run its cell. After a chapter's first cell, any section can be run on its own.
# - Make each prediction before you move a slider. The answer is folded beneath the panel. For an exact value, type it into the box beside the slider.
# - The last line of a panel is the call that gives its present state. To keep that state, click the line, and copy it into a cell.
# - If you came here by `python run.py` or `mcmc-workbook start`, these notebooks are your own copies, so write in them freely. For a fresh copy of one, rename yours and start the course again.
# - To read the code of any function, run `cl.metropolis??`, `cl.mh_loop??` and the like, after `import course_lib as cl`.

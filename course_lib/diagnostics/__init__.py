"""Judging a run, after Vehtari, Gelman, Simpson, Carpenter and Bürkner (2021)."""

"""Read a run, a CmdStanPy fit or an array as one (chain, draw) array per parameter."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from course_lib.inputs import Array, as_array, as_names
from course_lib.runs import Chain, Run


def parameters(draws: Any, least: int = 1) -> dict[str, Array]:
    """Each parameter's name and chains, which must have at least `least` draws."""
    if isinstance(draws, Mapping):
        named = {str(name): _chains(f"draws[{name!r}]", x, least) for name, x in draws.items()}
        if not named or any(x.ndim != 2 for x in named.values()):
            raise ValueError(f"draws has keys {list(named)}; map each to a (chain, draw) array.")
        return named
    names = None
    if isinstance(draws, Run):
        names, draws = draws.names, draws.draws
    elif isinstance(draws, Chain):
        draws = draws.samples
    elif is_stan_fit(draws):  # (draw, chain, column); the sampler's own columns end in __
        keep = [i for i, name in enumerate(draws.column_names) if not name.endswith("__")]
        names = tuple(draws.column_names[i] for i in keep)
        draws = draws.draws()[:, :, keep].swapaxes(0, 1)
    x = _chains("draws", draws, least, from_run=names is not None)
    return dict(zip(as_names(names, x.shape[2:]), np.moveaxis(np.atleast_3d(x), 2, 0)))


def move_rates(x: Array) -> Array:
    """The share of steps in which each chain moved: for a random walk, its acceptance rate."""
    return (np.diff(x) != 0).mean(axis=1)


def is_stan_fit(draws: Any) -> bool:
    return hasattr(draws, "column_names") and hasattr(draws, "method_variables")


def count_divergences(draws: Any) -> int:
    if is_stan_fit(draws):
        return int(np.sum(draws.method_variables().get("divergent__", 0)))
    return draws.divergences if isinstance(draws, Run) else 0


def _chains(name: str, draws: Any, least: int, from_run: bool = False) -> Array:
    if isinstance(draws, list | tuple):
        draws = [chain.samples if isinstance(chain, Chain) else chain for chain in draws]
        if draws and hasattr(draws[0], "__len__") and not isinstance(draws[0], str):
            lengths = [len(np.atleast_1d(chain)) for chain in draws]
            if odd := [c for c, length in enumerate(lengths) if length != lengths[0]]:
                raise ValueError(
                    f"{name}[{odd[0]}] has {lengths[odd[0]]} draws but {name}[0] has "
                    f"{lengths[0]}; cut the chains to the same length."
                )
    x = np.atleast_2d(as_array(name, draws))
    if x.ndim > 3 or x.size == 0:
        raise ValueError(
            f"{name} has shape {x.shape}; pass (draw,), (chain, draw) or (chain, draw, parameter)."
        )
    if x.shape[0] > x.shape[1] and not from_run:
        raise ValueError(
            f"{name} has shape {x.shape}, which means {x.shape[0]} chains of {x.shape[1]} draws. "
            "Chains come first here, unlike in R and Stan: swap the axes, with "
            "np.swapaxes(draws, 0, 1). If the columns are one chain's parameters, pass [draws]."
        )
    if x.shape[1] < least:
        raise ValueError(
            f"{name} has {x.shape[1]} draws a chain; this needs at least {least}. Run for longer."
        )
    return x


def per_parameter(statistic: Callable[[Array], Any], draws: Any, least: int) -> Any:
    """The statistic of a single parameter, or an array with an entry for each of several."""
    values = [statistic(x) for x in parameters(draws, least).values()]
    return values[0] if len(values) == 1 else np.array(values)


def to_arviz(draws: Any) -> Any:
    """The draws as an ArviZ data tree. Needs the `stan` extra."""
    from arviz_base import from_dict

    return from_dict({"posterior": parameters(draws)})

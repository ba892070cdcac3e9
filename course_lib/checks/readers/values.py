"""Read numbers, lists and letters as people type them."""

import math
import re
import reprlib
import unicodedata
from collections.abc import Iterable, Mapping
from fractions import Fraction
from typing import Any

import numpy as np

from course_lib.learner import Mistake, NotAttempted


def tidy(text: str) -> str:
    """Lower case, without outer spaces, and with full-width characters made plain."""
    return unicodedata.normalize("NFKC", text).replace("−", "-").replace("⁄", "/").strip().lower()


def is_blank(value: Any) -> bool:
    if isinstance(value, list | tuple):
        return all(map(is_blank, value))
    return value is None or value is ... or (isinstance(value, str) and tidy(value) in ("", "..."))


def number(name: str, value: Any) -> float:
    """1.5, "3/2", "4,296" or "70%"."""
    try:
        if isinstance(value, str):
            text = re.sub(r"\s*([/%])\s*", r"\1", tidy(value))
            if re.fullmatch(r"[1-9]\d{0,2}(,\d{3})+(\.\d*)?", text):
                text = text.replace(",", "")
            parse = Fraction if "/" in text else float
            result = float(parse(text.removesuffix("%"))) / (100 if text.endswith("%") else 1)
        else:
            result = float(np.asarray(value).item())
    except (TypeError, ValueError, ArithmeticError):
        result = math.nan
    if not math.isfinite(result):
        raise Mistake(f"{name} is {reprlib.repr(value)}; give one number, such as 0.25 or 1/4.")
    return result


def items(name: str, value: Any, n: int) -> list[Any]:
    """A list of n things, from any sequence, a dict's values, or text with commas or spaces."""
    if isinstance(value, str):
        value = re.split(r"[\s,;、]+", tidy(value).strip("[]() "))
    elif isinstance(value, Mapping):
        value = [value[key] for key in sorted(value, key=lambda key: number("A key", key))]
    found = list(value) if np.iterable(value) else [value]
    if len(found) != n:
        raise Mistake(f"{name} should have {n} entries, but has {len(found)}.")
    if any(map(is_blank, found)):
        raise NotAttempted(f"Some entries of {name} are still blank.")
    return found


def agrees(given: float, exact: float) -> bool:
    """Right to a thousandth, or rightly rounded: to two digits or more, or to two decimals."""
    roundings = (float(format(exact, spec)) for spec in (".2g", ".3g", ".2f"))
    return math.isclose(given, exact, rel_tol=1.1e-3) or any(
        math.isclose(given, r) for r in roundings
    )


def expect(
    name: str, value: Any, exact: float, advice: str, slips: Iterable[tuple[float, str]] = ()
) -> None:
    """Require a number. A known slip gets its own explanation in place of the general advice."""
    given = number(name, value)
    if not agrees(given, exact):
        reason = next((why for wrong, why in slips if agrees(given, wrong)), advice)
        raise Mistake(f"{name} is not {given:.4g}. {reason}")


def letter(value: Any, letters: str) -> str:
    """One of the letters, from "B", "b", "(b)" or "B."."""
    text = tidy(str(value)).strip("().:' \"").upper()
    if len(text) != 1 or text not in letters:
        raise Mistake(
            f"{reprlib.repr(value)} is not an option; answer one of {', '.join(letters)}."
        )
    return text

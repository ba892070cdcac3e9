"""What a panel says beneath its picture: key numbers, and a sentence or two."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Key:
    """One key number."""

    label: str
    value: float
    shown: str  # the value, to the digits that matter
    beside: str = ""  # what to compare it with, such as "exact 5"
    ok: bool | None = None  # whether it passes its check, if it has one

    def __str__(self) -> str:
        return f"{self.label} {self.shown}" + (f" ({self.beside})" if self.beside else "")


@dataclass(frozen=True)
class Report:
    keys: dict[str, Key] = field(default_factory=dict)  # by id
    headline: str = ""
    detail: str = ""
    ok: bool | None = None  # good news, bad news, or neither

    def __str__(self) -> str:
        lines = " · ".join(map(str, self.keys.values())), f"{self.headline} {self.detail}".strip()
        return "\n".join(filter(None, lines))

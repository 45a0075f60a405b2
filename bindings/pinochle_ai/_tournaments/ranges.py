"""The values that tuning may give an option."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Self

_FORMS = "option=LOW..HIGH, option=LOW..HIGH:log or option=A/B/C"


def range_texts(vary: Mapping[str, Any] | Iterable[str]) -> list[str]:
    """As the command takes them."""

    def text(values: object) -> str:
        if isinstance(values, tuple) and len(values) == 2:
            return "{}..{}".format(*values)
        return "/".join(map(str, values)) if isinstance(values, list | tuple | range) else str(values)

    if isinstance(vary, Mapping):
        vary = [f"{option}={text(values)}" for option, values in vary.items()]
    texts = [vary] if isinstance(vary, str) else list(vary)
    if not texts or not all(isinstance(one, str) for one in texts):
        raise ValueError(f"vary must name an option at least, as in {{'tempo': (0, 40)}}; got {vary!r}")
    return texts


@dataclass(frozen=True)
class Range:
    option: str
    values: tuple[Any, ...]  # the two ends, or the choices
    kind: str  # "linear", "log" or "choice"

    @classmethod
    def parse(cls, text: str, current: dict[str, Any]) -> Self:
        """Whole-number ends give whole numbers, unless the option's `current` value is a float."""
        option, _, values = (part.strip() for part in text.partition("="))
        if option not in current and option.lower().replace("-", "_") in current:
            option = option.lower().replace("-", "_")
        choices = tuple(dict.fromkeys(choice.strip() for choice in values.split("/")))
        if option and len(choices) > 1 and all(choices):
            return cls(option, choices, "choice")
        ends = values.removesuffix(":log").split("..")
        try:
            low, high = (float(end) for end in ends)
        except ValueError:
            raise ValueError(f"cannot read the range {text!r}; write {_FORMS}") from None
        kind = "log" if values.endswith(":log") else "linear"
        if not (option and math.isfinite(high - low) and low < high):
            raise ValueError(f"the range {text!r} needs an option, and a low end below its high end")
        if kind == "log" and low <= 0:
            raise ValueError(f"the log range {text!r} must start above 0")
        whole = all(end.strip().lstrip("+-").isdigit() for end in ends)
        if whole and not isinstance(current.get(option), float):
            return cls(option, (int(low), int(high)), kind)
        return cls(option, (low, high), kind)

    def distribution(self, optuna: Any) -> Any:
        if self.kind == "choice":
            return optuna.distributions.CategoricalDistribution(self.values)
        if isinstance(self.values[0], int):
            return optuna.distributions.IntDistribution(*self.values, log=self.kind == "log")
        return optuna.distributions.FloatDistribution(*self.values, log=self.kind == "log")

    def find(self, value: Any) -> Any:
        """The value as this range holds it, or None if it lies outside."""
        if self.kind == "choice":
            spellings = {str(value).lower()}
            if isinstance(value, bool):
                spellings.add("on" if value else "off")
            return next((choice for choice in self.values if choice.lower() in spellings), None)
        low, high = self.values
        return value if isinstance(value, int | float) and low <= value <= high else None

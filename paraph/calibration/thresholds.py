"""Which scores are accepted and which rejected. That depends on the method and on how the signer enrolled."""

import json
import math
import os
from dataclasses import asdict, dataclass
from functools import cache
from pathlib import Path

from paraph.errors import ConfigurationError
from paraph.methods import check_method
from paraph.model_files import read_model
from paraph.results import Thresholds

FILE_NAME = "thresholds.json"


@dataclass(frozen=True)
class Rule:
    """The thresholds that were measured for one kind of enrolment."""

    method: str
    references: int
    from_tablet: bool
    reject: float
    accept: float


def thresholds_for(method: str, references: int, from_tablet: bool, own: tuple[Rule, ...] | None = None) -> Thresholds:
    """`own` stands in for the rules that the user has installed."""
    defaults, installed = load_rules()
    own = installed if own is None else own
    default = _between(defaults, method, references, from_tablet)
    assert default is not None
    if measured := _between(own, method, references, from_tablet):
        counts = [rule.references for rule in own if (rule.method, rule.from_tablet) == (method, from_tablet)]
        return measured if references >= min(counts) else _most_careful([measured, default])
    # The user's corpus had no such enrolments, so their thresholds may only make the defaults more careful.
    other = _between(own, method, references, not from_tablet)
    return _most_careful([default, other] if other else [default])


def load_rules() -> tuple[tuple[Rule, ...], tuple[Rule, ...]]:
    """The defaults, and the user's own from the file that PARAPH_THRESHOLDS names."""
    path = os.environ.get("PARAPH_THRESHOLDS")
    return _default_rules(), _own_rules(path) if path else ()


def read_rules(path: Path) -> tuple[Rule, ...]:
    try:
        return _parse(path.read_bytes())
    except (OSError, ValueError, TypeError, KeyError) as error:
        raise ConfigurationError(f"{path} is not a file of thresholds from `paraph calibrate`: {error}") from error


def write_rules(rules: list[Rule], path: Path) -> None:
    lines = ",\n".join(f"  {json.dumps(asdict(rule))}" for rule in rules)
    path.write_text(f'{{"version": 1, "rules": [\n{lines}\n]}}\n')


@cache
def _default_rules() -> tuple[Rule, ...]:
    return _parse(read_model(FILE_NAME))


@cache
def _own_rules(path: str) -> tuple[Rule, ...]:
    return read_rules(Path(path))


def _parse(content: bytes) -> tuple[Rule, ...]:
    rules = tuple(Rule(**rule) for rule in json.loads(content)["rules"])
    for rule in rules:
        check_method(rule.method)
        if not (-math.inf < rule.reject <= rule.accept < math.inf and rule.references >= 1):
            raise ValueError("each rule needs one reference or more, and `reject` no higher than `accept`")
    return rules


def _between(rules: tuple[Rule, ...], method: str, references: int, from_tablet: bool) -> Thresholds | None:
    """From the measured counts of references on either side of this one."""
    by_count = {rule.references: rule for rule in rules if (rule.method, rule.from_tablet) == (method, from_tablet)}
    below = max((count for count in by_count if count <= references), default=None)
    above = min((count for count in by_count if count >= references), default=None)
    return _most_careful([by_count[count] for count in (below, above) if count]) if by_count else None


def _most_careful(choices: list[Rule] | list[Thresholds]) -> Thresholds:
    return Thresholds(min(choice.reject for choice in choices), max(choice.accept for choice in choices))

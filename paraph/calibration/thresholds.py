"""The thresholds for accepting and rejecting, which depend on the method and on how the signer enrolled."""

import json
import math
import os
from collections.abc import Iterable
from dataclasses import asdict, dataclass, replace
from functools import cache
from pathlib import Path

from paraph.calibration.scorer import Scorer, file_name, shipped_scorer
from paraph.errors import ConfigurationError
from paraph.methods import check_method, method_named
from paraph.model_files import SHIPPED, path_of_model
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
    model: str | None = None  # the model and scorer that they were measured with, as a result's `model` names them
    only_stricter: bool = False  # no forgeries were measured, so `accept` may not go below the default


def thresholds_for(method: str, references: int, from_tablet: bool, own: tuple[Rule, ...] | None = None) -> Thresholds:
    """`own`, if it is given, is used in place of the rules that the user has installed for this method."""
    own = _own_rules(os.environ.get("PARAPH_THRESHOLDS"), method) if own is None else own
    defaults = _default_rules(method)
    default = _between(defaults, references, from_tablet) or _between(defaults, references, not from_tablet)
    assert default is not None
    if measured := _between(own, references, from_tablet):
        rules = [rule for rule in own if rule.from_tablet == from_tablet]
        if references < min(rule.references for rule in rules):
            return _most_careful([measured, default])
        return replace(measured, accept=max(measured.accept, default.accept)) if rules[0].only_stricter else measured
    # The user's corpus had no enrolments of this kind, so the user's thresholds may only make the defaults stricter.
    other = _between(own, references, not from_tablet)
    return _most_careful([default, other] if other else [default])


def installed_rules() -> tuple[Rule, ...]:
    """The user's own, from the file that PARAPH_THRESHOLDS names."""
    path = os.environ.get("PARAPH_THRESHOLDS")
    return read_rules(Path(path)) if path else ()


def check_rules(method: str) -> None:
    """Checks the thresholds of this method and of all in the user's file, so that a fault shows at start-up."""
    for one in {method, *(rule.method for rule in installed_rules())}:
        thresholds_for(one, 1, from_tablet=False)


def made_for(scorer: Scorer, rules: Iterable[Rule]) -> list[Rule]:
    return [replace(rule, model=_model_of(scorer)) for rule in rules]


def read_rules(path: Path) -> tuple[Rule, ...]:
    try:
        return _parse(path.read_bytes())
    except (OSError, ValueError, TypeError, KeyError) as error:
        raise ConfigurationError(f"{path} is not a file of thresholds from `paraph calibrate`: {error}") from error


def write_rules(rules: list[Rule], path: Path) -> None:
    lines = ",\n".join(f"  {json.dumps(asdict(rule))}" for rule in rules)
    path.write_text(f'{{"version": 1, "rules": [\n{lines}\n]}}\n')


@cache
def _default_rules(method: str) -> tuple[Rule, ...]:
    """The default thresholds, after checking that they were made for the scorer in use.

    They stay valid when only the networks were adapted. A rule that names no scorer belongs to the one in its folder.
    """
    for file in (path_of_model(FILE_NAME), SHIPPED / FILE_NAME):
        if rules := tuple(rule for rule in read_rules(file) if rule.method == method):
            break
    in_use, neighbour = path_of_model(file_name(method)), file.with_name(file_name(method))
    is_beside = neighbour.exists() and neighbour.read_bytes() == in_use.read_bytes()
    fits = (rule.model.endswith(shipped_scorer(method).fingerprint) if rule.model else is_beside for rule in rules)
    if not (rules and all(fits)):
        raise ConfigurationError(
            f"The thresholds for {method} in {file} were made for another scorer than {in_use}. "
            "Run `paraph train scorers`, which writes the two together."
        )
    return rules


@cache
def _own_rules(path: str | None, method: str) -> tuple[Rule, ...]:
    rules = tuple(rule for rule in installed_rules() if rule.method == method)
    for rule in rules:
        if rule.model != (in_use := _model_of(shipped_scorer(method))):
            raise ConfigurationError(
                f"The thresholds for {method} in {path} were made for another scorer or model "
                f"({rule.model or 'an earlier one'}) than the one in use ({in_use}), whose scores mean something else. "
                "Run `paraph calibrate` again, or unset PARAPH_THRESHOLDS."
            )
    return rules


def _model_of(scorer: Scorer) -> str:
    return f"{method_named(scorer.method).matcher.fingerprint()}/{scorer.fingerprint}"


def _parse(content: bytes) -> tuple[Rule, ...]:
    rules = tuple(Rule(**rule) for rule in json.loads(content)["rules"])
    for rule in rules:
        check_method(rule.method)
        if not (-math.inf < rule.reject <= rule.accept < math.inf and rule.references >= 1):
            raise ValueError("each rule needs one reference or more, and `reject` no higher than `accept`")
    return rules


def _between(rules: tuple[Rule, ...], references: int, from_tablet: bool) -> Thresholds | None:
    """The stricter thresholds of the two nearest numbers of references that were measured, one below and one above."""
    by_count = {rule.references: rule for rule in rules if rule.from_tablet == from_tablet}
    below = max((count for count in by_count if count <= references), default=None)
    above = min((count for count in by_count if count >= references), default=None)
    return _most_careful([by_count[count] for count in (below, above) if count]) if by_count else None


def _most_careful(choices: list[Rule] | list[Thresholds]) -> Thresholds:
    return Thresholds(min(choice.reject for choice in choices), max(choice.accept for choice in choices))

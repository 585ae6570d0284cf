"""Who may sign for an account, and up to which amount."""

from decimal import Decimal
from typing import Annotated, Self

from pydantic import AfterValidator, BaseModel, Field, model_validator

from paraph.amounts import CENT, LARGEST
from paraph.common.records.keys import SignerId
from paraph.micr import Account

Amount = Annotated[Decimal, Field(gt=0, lt=LARGEST, decimal_places=2), AfterValidator(lambda one: one.quantize(CENT))]


class Tier(BaseModel, frozen=True, extra="forbid"):
    holders: Annotated[tuple[Annotated[SignerId, Field(min_length=1)], ...], Field(min_length=1)]
    need: int
    up_to: Amount | None = None  # this amount included. None is no limit
    policy: str | None = None

    @model_validator(mode="after")
    def _can_be_met(self) -> Self:
        if len(set(self.holders)) < len(self.holders):
            raise ValueError("A holder is named twice, and one person cannot count as two.")
        if not 1 <= self.need <= len(self.holders):
            raise ValueError(f"It needs {self.need} to sign, and names {len(self.holders)}. Put commas between them.")
        return self

    def __str__(self) -> str:
        share = "all of " if self.need == len(self.holders) else f"any {self.need} of "
        limit = f"up to {self.up_to:,}" if self.up_to else "without limit"
        policy = f", under the policy {self.policy}" if self.policy else ""
        return f"{share * (len(self.holders) > 1)}{', '.join(self.holders)} {limit}{policy}"

    def satisfies(self, other: Tier) -> bool:
        """Whether everyone who meets this tier meets the other too."""
        outsiders = len(set(self.holders) - set(other.holders))
        return self.need - outsiders >= other.need and bool(self.policy or not other.policy)


class AppliedTier(Tier, frozen=True):
    """The tier under which a scan was checked, as it stood then."""

    account: str

    def __str__(self) -> str:
        return f"{self.account}: {super().__str__()}"


def _by_rising_limit(tiers: tuple[Tier, ...]) -> tuple[Tier, ...]:
    if len({tier.up_to for tier in tiers}) < len(tiers):
        raise ValueError("Two tiers have the same `up_to`.")
    return tuple(sorted(tiers, key=lambda tier: tier.up_to or LARGEST))


Tiers = Annotated[tuple[Tier, ...], Field(min_length=1), AfterValidator(_by_rising_limit)]


class Mandate(BaseModel, frozen=True):
    account: Annotated[SignerId, Field(min_length=1)]  # ACCOUNT or ROUTING-ACCOUNT
    tiers: Tiers

    def __str__(self) -> str:
        return "; ".join(map(str, self.tiers))

    @property
    def key(self) -> Account:
        return Account.named(self.account)

    def tier_for(self, amount: Decimal | None) -> tuple[AppliedTier, str | None]:
        """Also says why a person must see the cheque, where meeting that tier may not be enough."""
        covering = (tier for tier in self.tiers if amount and amount <= (tier.up_to or LARGEST))
        doubt, limit = None, self.tiers[-1].up_to
        if (tier := next(covering, None)) is None:
            tier = max(reversed(self.tiers), key=lambda one: (one.need, -len(one.holders), bool(one.policy)))
            if limit:
                doubt = f"The mandate ends at {limit:,}, and the amount is {'higher' if amount else 'unknown'}."
            elif not all(map(tier.satisfies, self.tiers)):
                doubt = "The amount is unknown, and none of the mandate's tiers is stricter than all the others."
        return AppliedTier(account=self.account, **vars(tier)), doubt


class Replaced(BaseModel):
    before: Mandate
    after: Mandate


class Changes(BaseModel):
    """What an import does."""

    added: list[Mandate] = []
    changed: list[Replaced] = []
    unchanged: int = 0
    warnings: list[str] = []

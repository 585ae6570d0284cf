"""The line's settings, each from the environment variable PARAPH_<NAME>. No secret has a default."""

import re
from pathlib import Path
from typing import Annotated, Self

from pydantic import (
    AfterValidator,
    Field,
    HttpUrl,
    PositiveFloat,
    PositiveInt,
    SecretStr,
    ValidationError,
    model_validator,
)
from pydantic_settings import BaseSettings, SettingsConfigDict

from paraph.errors import ConfigurationError
from paraph.methods import DEFAULT_METHOD, check_method

PREFIX = "PARAPH_"
Token = Annotated[SecretStr, Field(min_length=16)]
BUCKET_NAME = re.compile(r"[a-z0-9][a-z0-9.-]{1,61}[a-z0-9]")


class BucketSettings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix=PREFIX, env_ignore_empty=True, frozen=True)

    bucket_prefix: str = ""
    scans_bucket: str = "scans"
    enrollments_bucket: str = "enrollments"
    templates_bucket: str = "templates"
    results_bucket: str = "results"

    @property
    def bucket_names(self) -> dict[str, str]:
        """Each bucket's name in the store, by its default name."""
        buckets = ("scans", "enrollments", "templates", "results")
        return {bucket: self.bucket_prefix + getattr(self, f"{bucket}_bucket") for bucket in buckets}

    @model_validator(mode="after")
    def _check_names(self) -> Self:
        names = list(self.bucket_names.values())
        if len(set(names)) < len(names) or not all(map(BUCKET_NAME.fullmatch, names)):
            raise ConfigurationError(
                f"The buckets cannot be named {', '.join(names)}. Each needs a name of its own, "
                "of 3 to 63 lower-case letters, digits, dots and hyphens."
            )
        return self


class Settings(BucketSettings):
    database_url: SecretStr
    redis_url: SecretStr
    s3_endpoint: HttpUrl
    s3_access_key: str | None = None  # without the two keys, AWS's chain of credentials applies
    s3_secret_key: SecretStr | None = None
    s3_region: str | None = None
    event_target: str = "PARAPH"
    ca_file: Path | None = None
    heartbeat_file: Path | None = None

    scanner_access_key: str | None = None
    scanner_secret_key: SecretStr | None = None
    api_token: Token | None = None
    event_token: Token | None = None
    metrics_token: Token | None = None
    flower_password: Token | None = None

    webhook_url: HttpUrl | None = None
    webhook_secret: Token | None = None
    webhook_ca_file: Path | None = None

    method: Annotated[str, AfterValidator(check_method)] = DEFAULT_METHOD
    audit_share: Annotated[float, Field(ge=0, le=1)] = 0.02
    quiet_seconds: PositiveFloat = 5
    lease_seconds: PositiveFloat = 10
    step_limit_seconds: PositiveFloat = 120
    max_tries: PositiveInt = 4
    max_backlog: PositiveInt = 200_000
    sweep_seconds: PositiveFloat = 5
    sweep_objects_per_second: PositiveInt = 1_000
    results_in_redis_seconds: PositiveFloat = 120

    @model_validator(mode="after")
    def _check_keys(self) -> Self:
        if (self.s3_access_key is None) != (self.s3_secret_key is None):
            raise ConfigurationError("Set both PARAPH_S3_ACCESS_KEY and PARAPH_S3_SECRET_KEY, or neither.")
        return self

    def secret(self, name: str) -> str:
        """Returns a secret that only some roles need, and raises ConfigurationError if it is not set."""
        value: SecretStr | None = getattr(self, name)
        if value is None:
            raise ConfigurationError(f"{PREFIX}{name.upper()} is not set. Give it 16 random characters or more.")
        return value.get_secret_value()


def load_settings() -> Settings:
    try:
        return Settings()
    except ValidationError as error:
        faults = [
            f"{PREFIX}{str(fault['loc'][0]).upper()}: {'not set' if fault['type'] == 'missing' else fault['msg']}"
            for fault in error.errors()
        ]
        hint = "For a line that `paraph up --dir DIR` runs, load its settings with: set -a; . DIR/env"
        raise ConfigurationError("\n  ".join(["The line's settings are incomplete.", *faults]) + f"\n{hint}") from None

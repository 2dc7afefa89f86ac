"""Settings: a TOML file, overridden by `GRIDMARSHAL_` variables in the environment."""

import os
import sys
from pathlib import Path
from typing import Literal, Self

from platformdirs import user_data_path
from pydantic import Field, SecretStr, ValidationError, model_validator
from pydantic_settings import (
    BaseSettings,
    PydanticBaseSettingsSource,
    SettingsConfigDict,
    SettingsError,
)

from bot.importers.scenarios import read_toml
from rules.refusals import Unreadable
from rules.state.reasons import reason

DEFAULT_FILE = Path("config.toml")


def _default_database() -> str:
    return f"sqlite:///{user_data_path('gridmarshal') / 'gridmarshal.db'}"


class Settings(BaseSettings):
    """`config.example.toml` explains each one."""

    model_config = SettingsConfigDict(env_prefix="GRIDMARSHAL_", env_ignore_empty=True)

    token: SecretStr = SecretStr("")
    database: SecretStr = Field(default_factory=lambda: SecretStr(_default_database()))
    shard_count: int | None = Field(None, ge=1)
    shard_ids: list[int] | None = None
    commands_per_minute: int = Field(60, ge=1)
    workers: int | None = Field(None, ge=1)
    cpu_seconds: float = Field(3, gt=0)
    heavy_cpu_seconds: float = Field(30, gt=0)
    memory_mb: int = Field(250, ge=1)
    heavy_memory_mb: int = Field(500, ge=1)
    requests_per_second: int = Field(45, ge=1)
    quota_mb: int = Field(200, ge=1)
    purge_after_days: float = Field(14, ge=0)
    log_level: Literal["INFO", "WARNING", "ERROR"] = "INFO"

    @property
    def worker_count(self) -> int:
        """By default, one for each core that this process may use."""
        if sys.platform == "linux":
            return self.workers or len(os.sched_getaffinity(0))
        return self.workers or os.cpu_count() or 1

    @model_validator(mode="after")
    def _shards_agree(self) -> Self:
        if not all(0 <= shard < (self.shard_count or 0) for shard in self.shard_ids or ()):
            raise ValueError("each of shard_ids must be below shard_count")
        if self.shard_ids is not None and not 0 < len(self.shard_ids) == len(set(self.shard_ids)):
            raise ValueError("name at least one shard, and each only once")
        return self

    @classmethod
    def settings_customise_sources(
        cls,
        settings_cls: type[BaseSettings],
        init_settings: PydanticBaseSettingsSource,
        env_settings: PydanticBaseSettingsSource,
        dotenv_settings: PydanticBaseSettingsSource,
        file_secret_settings: PydanticBaseSettingsSource,
    ) -> tuple[PydanticBaseSettingsSource, ...]:
        return env_settings, init_settings


def load_settings(file: Path | None) -> Settings:
    """A file that is named must exist; `config.toml` need not."""
    wanted = file or DEFAULT_FILE
    tables = read_toml(wanted.read_bytes()) if file or wanted.exists() else {}
    try:
        return Settings(**{key.lower(): value for key, value in tables.items()})
    except SettingsError:
        raise Unreadable("Setting shard_ids: write it as a list, like [0, 1].") from None
    except ValidationError as error:
        # Do not quote the value: it may be a token under a misspelt name.
        problem = error.errors()[0]
        unknown = problem["type"] == "extra_forbidden"
        why = "there is no such setting" if unknown else reason(problem)
        name = problem["loc"][0] if problem["loc"] else "shard_ids"
        raise Unreadable(f"Setting {name}: {why}.") from None

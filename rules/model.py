"""Base classes for everything that is stored or read from a file."""

from pydantic import BaseModel, ConfigDict


class Model(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)


class Frozen(Model):
    model_config = ConfigDict(frozen=True)

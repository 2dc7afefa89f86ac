"""A unit or building, and the options of a war."""

from typing import Annotated, Self

from pydantic import Field, model_validator

from rules.geometry.cells import Cell
from rules.state.options import Options
from rules.state.pieces import Count, Internal, Pooled, Running
from rules.systems.wars.tables import (
    FEATS,
    KINDS,
    NO_FEAT,
    Ability,
    Feat,
    FeatName,
    KindName,
    Profile,
)
from rules.tactics.health import Pool, PoolPiece

ACTIONS = 2


class WarsOptions(Options):
    wounded_at_half: bool = Field(False, description="Exactly half hit points counts as wounded")
    weather: bool = Field(False, description="Roll the weather each round")
    officers: bool = Field(False, description="Damage dealt and taken charges officers' powers")


class Unit(PoolPiece):
    """Buildings are units that cannot move. A passenger is off the board, `aboard` a transport.

    A turn has two `actions`, and `acted` says that one of them has been the standard action.
    """

    kind: KindName = "infantry"
    feat: FeatName | None = None
    # It was bought with no feat named, and may swap the default one until its first action.
    feat_unchosen: Annotated[bool, Internal] = False
    hp: Annotated[Count, Running, Pooled] = 9999
    actions: Annotated[int, Field(ge=0, le=ACTIONS), Running, Pooled] = 0
    acted: Annotated[bool, Running] = False
    fatigue: Annotated[Count, Running] = 0
    moved: Annotated[bool, Internal] = False
    # It spent its standard action on a hidden friend, so other sides must not see that it acted.
    acted_unseen: Annotated[bool, Internal] = False
    opportunities_taken: Annotated[int, Internal] = 0
    aboard: Annotated[str | None, Internal] = None
    # A building that is partly captured.
    besieged: Annotated[bool, Internal] = False

    @model_validator(mode="after")
    def _within_its_maximum(self) -> Self:
        if self.hp > self.max_hp:
            self.hp = self.max_hp
        return self

    @property
    def profile(self) -> Profile:
        return KINDS[self.kind]

    @property
    def training(self) -> Feat:
        return FEATS[self.feat] if self.feat else NO_FEAT

    @property
    def may_choose_feat(self) -> bool:
        return not self.building and (self.feat is None or self.feat_unchosen)

    @property
    def max_hp(self) -> int:
        return self.profile.hp + self.training.hp

    @property
    def pool(self) -> Pool:
        return Pool(self.hp, self.max_hp)

    def set_pool(self, left: int) -> None:
        self.hp = left

    @property
    def building(self) -> bool:
        return not self.profile.speed

    @property
    def on_land(self) -> bool:
        return not (self.building or self.can("flying") or self.can("naval"))

    @property
    def ignores_terrain(self) -> bool:
        return self.can("flying") or self.can("ignore-terrain")

    @property
    def capturable(self) -> bool:
        return self.building and not (self.can("blockade") or self.can("road"))

    @property
    def defeated(self) -> bool:
        return self.hp == 0

    @property
    def square(self) -> Cell:
        """Where it is, for a piece known to be on the board."""
        assert self.at is not None
        return self.at

    def can(self, ability: Ability) -> bool:
        return ability in KINDS[self.kind].abilities

    def can_hit(self, target: "Unit") -> bool:
        """Whether its kind of attack can hit the target, range aside."""
        if not target.can("flying"):
            return True
        hits_flyers = self.can("ranged") or self.can("anti-air") or self.can("flying")
        return hits_flyers and not self.can("bomber")

    def shares_with(self, other: "Unit") -> bool:
        """Whether the two can be on one square. Only a unit and a building ever can."""
        if self.building == other.building:
            return False
        building, unit = (self, other) if self.building else (other, self)
        at_home = building.side == unit.side and not building.can("blockade")
        return at_home or building.can("road") or unit.can("flying")

"""Commands that mean the same in every rule system."""

from rules.actions import (
    door,
    gm_board,
    gm_conditions,
    gm_health,
    gm_party,
    gm_pieces,
    gm_zones,
    join,
    reactions,
    turn,
)
from rules.engine.action import AnyGameCommand

COMMON_ACTIONS: tuple[type[AnyGameCommand], ...] = (
    turn.End,
    reactions.React,
    reactions.Orders,
    door.Door,
    join.Join,
    turn.Begin,
    turn.Explore,
    gm_pieces.Add,
    gm_pieces.Remove,
    gm_pieces.PlacePiece,
    gm_pieces.Set,
    gm_pieces.Assign,
    gm_conditions.SetCondition,
    gm_board.Terrain,
    gm_board.DrawWall,
    gm_board.Fog,
    gm_pieces.Hide,
    gm_pieces.Reveal,
    gm_pieces.Turn,
    gm_board.SetOption,
    gm_health.Damage,
    gm_health.Heal,
    gm_zones.SetZone,
    gm_party.Rest,
    gm_party.SetStart,
)

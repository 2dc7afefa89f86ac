"""Commands that mean the same in every rule system."""

from typing import Any

from rules.actions import door, gm_board, gm_conditions, gm_pieces, join, turn
from rules.commands.command import Action

COMMON_ACTIONS: tuple[type[Action[Any]], ...] = (
    turn.End,
    turn.React,
    turn.Orders,
    door.Door,
    join.Join,
    turn.Begin,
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
)

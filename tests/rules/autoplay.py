"""Lets the autoplayer take turns at the rule tests' table."""

from rules.systems import autoplayer_for


def send(game, choice):
    """As text, from the piece's own seat."""
    owner = game.state.pieces[choice.piece].owner
    game.do(f"@{owner} {choice.call}" if owner else str(choice.call))


def play_turn(game, **styles):
    """Plays the turn of every active piece. Returns their commands, without any answers."""
    player, calls = autoplayer_for(game.system, styles), []
    turn = game.state.turn
    while game.state.turn == turn and (choice := player.next_choice(game.state, game.state.pieces)):
        send(game, choice)
        calls += [choice.call] * (choice.call.path != "react")
        assert len(calls) < 40
    return calls


def turns_until(game, name, path, most=12):
    """The round in which the piece first gives that command, while everyone else stands still."""
    while (current := game.state.round) <= most:
        if name not in game.state.active:
            game.do(f"end piece:{game.state.active[0]}")
        elif any(call.path == path for call in play_turn(game)):
            return current
    raise AssertionError(f"{name} gave no {path} in {most} rounds")

"""`/attack`, `/5e cast` and `/5e use`: choosing a deed, aiming it, and paying for it."""

from collections.abc import Sequence
from typing import Annotated

from rules.commands.parameters import (
    MINE,
    Number,
    Text,
)
from rules.commands.places import TARGET, Spot
from rules.engine.action import Action
from rules.refusals import Illegal, Unreadable
from rules.systems.fifth.battlefield import FifthBattlefield, is_charmed_by
from rules.systems.fifth.casting import entry_for, prepared, spell_of, takes_slot, uses_left
from rules.systems.fifth.conditions import READY
from rules.systems.fifth.economy import has_turn, is_strike, payment_for, shortage
from rules.systems.fifth.effects import Deed, Effect
from rules.systems.fifth.expectation import targets_of
from rules.systems.fifth.features import INSPIRATION, LAY_ON_HANDS, RAGE, RECKLESS
from rules.systems.fifth.interpreter import begin
from rules.systems.fifth.parameters import (
    CHOICE,
    LEVEL,
    ROLL,
    TARGETS,
    attack_names,
    choices_of,
    feature_names,
    is_book_name,
    spell_names,
)
from rules.systems.fifth.piece import Combatant
from rules.systems.fifth.previews import forecast_deed
from rules.systems.fifth.repertoire import (
    best_against,
    deed_use,
    own_deeds,
    performed_by,
    readied_spell,
    spell_use,
    usual_attacks,
)
from rules.systems.fifth.spellbook import COUNTERSPELL, REBUKE, SHIELD, SMITE
from rules.systems.fifth.state import FifthContext, FifthPlanning, FifthState, RollMode, Use
from rules.systems.fifth.targeting import aimed, is_harmful, longest_range
from rules.systems.fifth.weapons import UNARMED, is_weapon
from rules.words import fold, pick

CURING_POISON = 5
OFFERED = {
    SHIELD: "when it would turn a hit into a miss",
    COUNTERSPELL: "when a foe casts a spell in sight",
    REBUKE: "when a foe damages you",
    SMITE: "after you hit in melee",
}


def acting_piece(context: FifthPlanning, name: str | None) -> Combatant:
    """The piece whose turn it is, or one that may be able to act outside its turn."""
    piece = context.controlled(name)
    reacts = any(deed.cost in ("reaction", "legendary") for deed in piece.attacks)
    reacts = reacts or any(spell_of(entry).cost == "reaction" for entry in piece.spells)
    out_of_turn = not has_turn(context.known.state, piece) and (reacts or piece.has(READY))
    return piece if out_of_turn and not piece.dead else context.actor(name)


def use_named(
    context: FifthPlanning, piece: Combatant, text: str, noun: str, target: Combatant | None
) -> Use:
    """Any attack, feature or spell of the piece's, by its name or the start of it."""
    state, deeds = context.known.state, own_deeds(piece)
    name = pick(
        text, [*deeds, *(entry.name for entry in piece.spells)], f"{noun} of {piece.name}'s called"
    )
    if name not in deeds:
        return cast_use(context, piece, name)
    if not deeds[name].performs:
        return deed_use(piece, deeds[name])
    uses = list(performed_by(state, piece, deeds[name]))
    best = target and best_against(FifthBattlefield(state), piece, uses, target)
    return best or next(iter(uses), deed_use(piece, deeds[name]))


def cast_use(
    context: FifthPlanning,
    piece: Combatant,
    name: str,
    level: int | None = None,
    choice: str | None = None,
) -> Use:
    entry = entry_for(piece, name)
    assert entry is not None
    spell = spell_of(entry)
    if when := OFFERED.get(spell.name):
        context.require(False, f"{spell.name} is offered {when}. `/orders` can answer ahead.")
    if level is not None and spell.level == 0 and not spell.note:
        raise Illegal(f"{spell.name} is a cantrip, and takes no slot.")
    if level is not None and level < (spell.level or 0):
        raise Illegal(f"{spell.name} needs a slot of level {spell.level} or higher.")
    if level is not None and spell.level and not takes_slot(entry, spell):
        context.require(False, f"{piece.name} casts {spell.name} with no slot, at a fixed level.")
    if choice and not choices_of(spell):
        raise Unreadable(f"{spell.name} has nothing to choose. Put commas between its targets.")
    choice = choice and pick(choice, choices_of(spell), f"choice for {spell.name} called")
    use = spell_use(context.known.state, piece, entry, level, choice)
    if readied_spell(context.known.state, piece, spell):
        same = level in (None, use.readied) and (not choice or choice == use.choice)
        context.require(same, f"{piece.name} readied {use.title}, and cannot change it now.")
        return use
    # A spell that the book lacks has no known level, so it spends the slot that is named.
    return use.model_copy(update={"slot": level}) if level and spell.level == 0 else use


class DeedAction(Action[FifthState, Use]):
    """A command that uses a deed."""

    def checked(
        self, context: FifthPlanning, piece: Combatant, use: Use, spots: Sequence[Spot]
    ) -> Use:
        """Refuses what the piece cannot afford or reach. It also fills in the preview."""
        state = context.known.state
        if use.deed.cost not in ("reaction", "legendary") and not piece.has(READY):
            context.actor(piece.name)
        problem = shortage(state, piece, use)
        context.require(not problem, problem or "")
        if payment_for(state, piece, use.deed) in ("light", "nick"):
            use = use.model_copy(update={"extra": "light"})
        use = aimed(context, piece, use, spots)
        if piece.has("charmed") and is_harmful(use.deed):
            for target in targets_of(FifthBattlefield(state), piece, use):
                charmed = f"{piece.name} is charmed by {target.name}, and cannot harm it."
                context.require(not is_charmed_by(piece, target), charmed)
        forecast_deed(context, piece, use)
        return use

    def starts_fight(self, context: FifthPlanning, plan: Use) -> bool:
        return is_harmful(plan.deed) or super().starts_fight(context, plan)

    def intent(self, plan: Use) -> str:
        if is_strike(plan.deed):
            return super().intent(plan)
        return f"{'cast' if plan.deed.is_spell else 'use'} {plan.deed.name}"

    def apply(self, context: FifthContext, plan: Use) -> None:
        begin(context, context.actor, plan, payment_for(context.state, context.actor, plan.deed))


def _first_piece(context: FifthPlanning, spots: Sequence[Spot]) -> Combatant | None:
    return context.known.pieces.get(spots[0].piece or "") if spots else None


class MakeAttack(DeedAction):
    """Attack with a weapon, a breath or a spell.

    Without `with`, it takes the most damaging weapon that reaches, or else a cantrip. Give the
    command again for each further attack of Extra Attack or a multiattack, or with a light weapon.
    """

    path = "attack"

    target: Annotated[Spot, TARGET]
    with_: Annotated[
        str | None, Text("Which attack", completer=attack_names, is_name=is_book_name)
    ] = None
    roll: Annotated[RollMode | None, ROLL] = None
    piece: Annotated[str | None, MINE] = None

    def plan(self, context: FifthPlanning) -> Use:
        piece, name, roll = acting_piece(context, self.piece), self.with_, self.roll
        target = _first_piece(context, [self.target])
        # In `attack Orc advantage`, the bare word has filled `with`.
        if name and fold(name) in ("adv", "advantage", "dis", "disadvantage"):
            roll = "advantage" if fold(name)[0] == "a" else "disadvantage"
            name = None
        if name:
            use = use_named(context, piece, name, "attack", target)
        else:
            use = _usual_attack(context, piece, target)
        return self.checked(context, piece, use.model_copy(update={"roll": roll}), [self.target])


def _usual_attack(context: FifthPlanning, piece: Combatant, target: Combatant | None) -> Use:
    """If none will do, the one whose refusal says the most."""
    state = context.known.state
    uses = usual_attacks(state, piece)
    affordable = [use for use in uses if not shortage(state, piece, use)] or uses
    battlefield = FifthBattlefield(state)
    if target:
        weapons = [use for use in affordable if _is_to_hand(battlefield, piece, use.deed, target)]
        for choices in (weapons, affordable):
            if best := best_against(battlefield, piece, choices, target):
                return best
    return max(affordable, key=lambda use: longest_range(use.deed))


def _is_to_hand(
    battlefield: FifthBattlefield, piece: Combatant, deed: Deed, target: Combatant
) -> bool:
    """Whether it is a weapon, or a monk's fists, with the target short of long range."""
    armed = is_weapon(deed) or (deed.name == UNARMED and piece.knows("Martial Arts"))
    return armed and not (deed.range and not battlefield.within(piece, target, deed.range))


class Cast(DeedAction):
    """Cast one of your spells, on pieces or at a cell.

    It takes the lowest slot that will do, unless you give a `level`. With no `target`, it is on
    you. Name a piece twice to give it two rays. Cast Moonbeam or Spiritual Weapon again to move
    it, or Hex or Hunter's Mark once the target is down: that takes no slot. Moonbeam goes by way
    of each cell that you name.
    """

    path = "5e cast"

    spell: Annotated[str, Text("Which spell", completer=spell_names, is_name=is_book_name)]
    target: Annotated[tuple[Spot, ...], TARGETS] = ()
    level: Annotated[int | None, LEVEL] = None
    choice: Annotated[str | None, CHOICE] = None
    roll: Annotated[RollMode | None, ROLL] = None
    piece: Annotated[str | None, MINE] = None

    def plan(self, context: FifthPlanning) -> Use:
        piece = acting_piece(context, self.piece)
        if not piece.spells:
            raise Illegal(f"{piece.name} has no spells. The GM can set its `spells` and `slots`.")
        known = entry_for(piece, self.spell)
        names = (entry.name for entry in piece.spells)
        name = known.name if known else pick(self.spell, names, f"spell of {piece.name}'s called")
        use = cast_use(context, piece, name, self.level, self.choice)
        return self.checked(context, piece, use.model_copy(update={"roll": self.roll}), self.target)


class UseFeature(DeedAction):
    """Use a feature, a potion, or a monster's special or legendary action.

    Lay On Hands heals what the target lacks, or the `amount` given. `amount:0` cures poison.
    """

    path = "5e use"

    feature: Annotated[
        str, Text("Like Second Wind or Rage", completer=feature_names, is_name=is_book_name)
    ]
    target: Annotated[tuple[Spot, ...], TARGETS] = ()
    amount: Annotated[int | None, Number("For Lay On Hands: how much to heal", 0, 999)] = None
    piece: Annotated[str | None, MINE] = None

    def plan(self, context: FifthPlanning) -> Use:
        piece, target = acting_piece(context, self.piece), _first_piece(context, self.target)
        use = use_named(context, piece, self.feature, "feature or action", target)
        name = use.deed.name
        if name == LAY_ON_HANDS:
            use = _laying_on_hands(context, piece, use, target or piece, self.amount)
        elif self.amount is not None:
            raise Unreadable(f"Only {LAY_ON_HANDS} takes an amount.")
        elif name == RAGE and piece.has("raging"):
            # A bonus action keeps a rage going, and spends none of its uses.
            use = use.model_copy(update={"again": True})
        elif name == RECKLESS:
            late = f"{RECKLESS} comes before {piece.name}'s first attack of the turn."
            context.require(not piece.attacks_made and not piece.has("reckless"), late)
        elif name == INSPIRATION:
            other = target is not None and target.name != piece.name and not target.has("inspired")
            context.require(other, f"{INSPIRATION} is for another creature, that has no die yet.")
        return self.checked(context, piece, use, self.target)


def _laying_on_hands(
    context: FifthPlanning, piece: Combatant, use: Use, target: Combatant, amount: int | None
) -> Use:
    left = uses_left(piece, use.deed) or 0
    if amount is None and not (target.in_party or context.seat.gm):
        raise Unreadable(f"Say how much to heal {target.name} by, with `amount:`.")
    if amount is None and target.hp >= target.full_hp and not target.has("poisoned"):
        raise Illegal(f"{target.name} is unhurt.")
    healed = min(max(left, 1), target.full_hp - target.hp) if amount is None else amount
    cost = healed or CURING_POISON
    context.require(cost <= left, f"That takes {cost} from the pool, and {piece.name} has {left}.")
    does = (
        {"heal": str(healed)}
        if healed
        else {"heal": None, "effects": (Effect(cures=("poisoned",)),)}
    )
    return Use(deed=prepared(piece, use.deed.model_copy(update=does)), amount=cost)

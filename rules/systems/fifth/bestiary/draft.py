"""What has been read so far of a hit or a failed save."""

from dataclasses import dataclass, field

from rules.systems.fifth.bestiary.wording import Fields, NotUnderstood


@dataclass
class Draft:
    damage: str = ""
    effects: list[Fields] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    # The `when`, `save` and `fails_by` of every effect from here on.
    scope: Fields = field(default_factory=dict)
    # The last status given, and the one that a "Second Failure" replaces.
    last: Fields | None = None
    worsening: Fields | None = None
    # A save has been announced by "is subjected to the following effect".
    expects_save: bool = False

    # These hold for one sentence. `during` is the status named by "While Poisoned".
    when: Fields = field(default_factory=dict)
    # The words that `when` was read from.
    test: str = ""
    duration: Fields | None = None
    during: Fields | None = None
    given: list[Fields] = field(default_factory=list)

    def start_sentence(self) -> None:
        self.when, self.duration, self.during, self.given = {}, None, None, []
        self.test = ""

    def add(self, **parts: object) -> None:
        """Adds to the last effect if it can, since each effect would roll a rider's save again."""
        if self.during is not None or self.worsening is not None:
            raise NotUnderstood
        scope = dict(self.scope)
        if when := scope.get("when", {}) | self.when:
            scope["when"] = when
        last = self.effects[-1] if self.effects else {}
        same = all(last.get(key) == scope.get(key) for key in ("when", "save", "fails_by"))
        if last and same and not (parts.keys() | {"instead", "on_user"}) & last.keys():
            last.update(parts)
        elif "save" in scope and "save" in last:
            raise NotUnderstood
        else:
            self.effects.append(scope | parts)

    def give(self, name: str, **parts: object) -> Fields:
        status: Fields = {"name": name, **parts}
        if self.duration is not None:
            status["duration"] = self.duration
        if self.worsening is None:
            self.add(status=status)
        elif self.when or "worsens" in self.worsening:
            raise NotUnderstood
        else:
            self.worsening["worsens"] = status
        self.given.append(status)
        self.last = status
        return status

    def hindrance(self, name: str) -> Fields:
        """The status that holds a penalty: the one being described, or else a new one."""
        if self.during is not None:
            return self.during
        return next((status for status in self.given if status["name"] in HINDRANCES), None) or (
            self.give(name)
        )

    def current(self) -> Fields:
        """The status that the prose is now speaking of."""
        status = self.during or self.last
        if status is None or (self.when and not self.given):
            raise NotUnderstood
        return status

    def named(self, name: str) -> Fields:
        if self.last is None or name not in (self.last["name"], *self.last.get("also", ())):
            raise NotUnderstood
        return self.last


# Our own names for penalties that are not conditions. The prose must say when each one ends.
HINDRANCES = ("slowed", "hindered", "weakened", "exposed")


def extend(status: Fields, key: str, *values: str) -> None:
    status[key] = [*status.get(key, ()), *values]

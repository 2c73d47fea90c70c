"""One form for the cards of everyone whom the reader plays in a battle.

Only a hand that was changed in the form is sent. So a stale form undoes nobody else's.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from hashlib import sha256
from typing import Any

from msgspec import inspect as shapes
from msgspec.structs import replace

from api.console.forms import record
from api.console.page import Page
from api.service.battles import PlayedBattleView
from api.texts import plays
from domain.input.reading import Loose, shape_of
from domain.refusals import ConflictError, LedgerError, RefusedError
from domain.values import Json, Words
from projections.engine.calculator import BattleSystem
from projections.engine.offers import Repertoire

_IN_A_HAND = re.compile(r"/(?:(?P<who>[^/]+)/)?plays/(?P<n>\d+)")


def _digest(data: object) -> str:
    return sha256(repr(data).encode(errors="replace")).hexdigest()[:12]


@dataclass
class Seat:
    """A character's part of the form."""

    character: str
    repertoire: Repertoire
    sealed: Sequence[Json]

    @cached_property
    def slot(self) -> str:
        return "f" + _digest(self.character)

    @cached_property
    def targets(self) -> list[str]:
        return plays.targets(self.repertoire)

    @property
    def asked(self) -> list[str]:
        return [*self.repertoire.stated, *self.repertoire.details]

    def shown(self) -> Json:
        """What is handed in, as the form has it."""
        kept = {"pick", "extras", "target", *self.asked}
        rows = [
            {
                field: value
                for field, value in plays.row_of(play, self.repertoire).items()
                if field in kept
            }
            for play in self.sealed
        ]
        part: Json = {"now": rows[0] if rows else {}, "later": rows[1:]}
        return part | {"was": self.digest(part)}

    def rows(self, part: Json) -> list[Json]:
        rows = [part.get("now", {}), *part.get("later", ())]
        return rows if rows[1:] or not plays.is_blank(rows[0], self.repertoire) else []

    def digest(self, part: Json) -> str:
        """Alike for what is handed in and for a form in which that was left alone."""
        rows = [row | {"queued": None} for row in self.rows(part)]
        if self.repertoire.picks:
            rows = [row | {"target": self.targets and self.aim(row)} for row in rows]
        return _digest([sorted(plays.filled(row)) for row in rows])

    def aim(self, row: Json) -> str:
        """The target that is ticked: the usual one, unless another stands and was chosen."""
        return str(row["target"]) if row.get("target") in self.targets else self.targets[0]

    def pointer(self, turn: int) -> str:
        return f"/{self.slot}/later/{turn - 1}" if turn else f"/{self.slot}/now"

    def plays(self, part: Json) -> list[Json]:
        made = []
        for n, row in enumerate(self.rows(part)):
            if plays.is_blank(row, self.repertoire):
                raise RefusedError.of("turn_left_blank", self.pointer(n))
            made.append(plays.play_of(row, self.repertoire, self.pointer(n)))
        return made

    def shape(self, play_type: Any) -> shapes.StructType:
        play: Any = shape_of(play_type)
        own = {field.name: field.type for field in play.fields if field.name in self.asked}
        row = record(**{"pick": str, "extras": Words, "target": str, "queued": str} | own)
        return record(was=str, now=row, later=shapes.VarTupleType(row))


class Hands:
    def __init__(
        self,
        page: Page,
        system: BattleSystem,
        view: PlayedBattleView,
        repertoires: Mapping[str, Repertoire],
        sealed: Mapping[str, Sequence[Json]],
        *,
        is_gm: bool,
    ) -> None:
        self._view, self._is_gm = view, is_gm
        self.seats = [
            Seat(key, repertoire, sealed.get(key, ()))
            for key, repertoire in repertoires.items()
            if repertoire.picks or repertoire.extras or repertoire.stated
        ]
        turn: Any = shape_of(system.turn_type)
        gms = {f.name: f.type for f in turn.fields if is_gm and f.name not in ("plays", "turn")}
        self._gms = list(gms)
        self.form = page.form(
            "hands",
            record(**{seat.slot: seat.shape(system.play_type) for seat in self.seats}, **gms),
            {seat.slot: seat.shown() for seat in self.seats},
            omit=["phantasm"],  # an army's, which is tapped
            seldom=[*gms, *(field for seat in self.seats for field in seat.repertoire.details)],
        )
        self._changed = [seat for seat in self.seats if self._is_changed(seat)]
        for seat in self.seats:
            if view.sealed and seat not in self._changed:
                self.form.data[seat.slot] = seat.shown()
            self._narrow(seat)

    def _part(self, seat: Seat) -> Json:
        part: Json = self.form.data.get(seat.slot, {})
        return part

    def _is_changed(self, seat: Seat) -> bool:
        part = self._part(seat)
        return "was" in part and seat.digest(part) != part["was"]

    def _narrow(self, seat: Seat) -> None:
        fields = seat.repertoire.stated | seat.repertoire.details
        for turn in range(1 + len(self._part(seat).get("later", ()))):
            at = seat.pointer(turn)
            self.form.choices.fixed |= {f"{at}/{k}": v for k, v in fields.items() if v is not None}

    def is_open(self, seat: Seat) -> bool:
        """Whether it needs the reader's eyes."""
        view = self._view
        in_front = view.fighters[seat.character].row == "front"
        if not view.sealed:
            return in_front or bool(seat.rows(self._part(seat))) or view.decided
        is_main = not self._is_gm and (in_front or len(self.seats) == 1)
        return is_main or seat.character in view.awaited or seat in self._changed

    @property
    def is_changed(self) -> bool:
        return bool(self._changed or self.gms_word)

    @property
    def gms_word(self) -> Json:
        """What the GM says of the turn itself."""
        return {field: self.form.data[field] for field in self._gms if field in self.form.data}

    def look_again(self) -> None:
        """The reader is being told how things stand, so the next sending goes through."""
        for seat in self._changed:
            self._part(seat)["was"] = seat.shown()["was"]

    def changed(self) -> dict[str, list[Json]]:
        overtaken = [s for s in self._changed if self._part(s)["was"] != s.shown()["was"]]
        if overtaken:
            self.look_again()
            seat = overtaken[0]
            raise ConflictError.of("hand_changed", f"/{seat.slot}", character=seat.character)
        return {seat.character: seat.plays(self._part(seat)) for seat in self._changed}

    def stated(self) -> list[Json]:
        """The plays of a turn that the GM enters, which leaves out nobody in front unawares."""
        for seat in self.seats:
            in_front = self._view.fighters[seat.character].row == "front"
            if in_front and seat.repertoire.stated and not seat.rows(self._part(seat)):
                raise RefusedError.of("no_roll_stated", seat.pointer(0), character=seat.character)
        return [
            Loose(play | {"actor": seat.character})
            for seat in self._stating()
            for play in seat.plays(self._part(seat))[:1]
        ]

    def _stating(self) -> list[Seat]:
        return [seat for seat in self.seats if seat.rows(self._part(seat))]

    @contextmanager
    def catching(self) -> Iterator[None]:
        """Puts each refusal beside the play that it is about."""
        with self.form.catching():
            try:
                yield
            except LedgerError as error:
                error.refusals = tuple(
                    replace(each, pointer=_IN_A_HAND.sub(self._place, each.pointer, 1))
                    for each in error.refusals
                )
                raise

    def _place(self, found: re.Match[str]) -> str:
        number = int(found["n"])
        if not self._view.sealed:
            return "".join(seat.pointer(0) for seat in self._stating()[number : number + 1])
        return "".join(s.pointer(number) for s in self.seats if s.character == found["who"])

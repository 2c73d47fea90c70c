"""From an offer to an order, one question at a time. The answers so far ride in the controls."""

import unicodedata
from collections.abc import Sequence
from functools import reduce

from api.discord.replies import MOST_BLANKS, Blank, Option, mark
from api.discord.troubles import TroubleError
from domain.input.patches import at_path, merge_patch
from domain.values import Json
from domain.wording import Words

_GAP, _UNSAID = ".", "~"


class Questions:
    """`answers` has a mark for each pick that was asked. What is `typed` comes last, in forms."""

    def __init__(self, offer: Json, answers: str = "", typed: Sequence[str] = ()) -> None:
        self.typed = typed
        self.offer, self._given = offer, [each for each in answers.split(_GAP) if each]
        picks = [each for each in offer["questions"] if each["kind"] == "pick"]
        self._settled = [p for p in picks if p["required"] and len(p["options"]) == 1]
        asked = (pick for pick in picks if pick not in self._settled)
        self._picks = sorted(asked, key=_may_go_unsaid)
        self._blanks = [each for each in offer["questions"] if each["kind"] != "pick"]
        self._unasked = [*self._picks[len(self._given) :], *self._blanks[len(typed) :]]

    @property
    def answers(self) -> str:
        return _GAP.join(self._given)

    def after(self, chosen: Sequence[str]) -> "Questions":
        return Questions(self.offer, _GAP.join([*self._given, *chosen]))

    @property
    def next_pick(self) -> Json | None:
        return next(iter(self._picks[len(self._given) :]), None)

    @property
    def picks_suffice(self) -> bool:
        return all(map(_may_go_unsaid, self._picks[len(self._given) :]))

    @property
    def suffice(self) -> bool:
        return all(map(_may_go_unsaid, self._unasked))

    def options(self, pick: Json, words: Words) -> list[Option]:
        unsaid = (
            [] if pick["required"] else [Option(_UNSAID, words.say("console.orders.no_answer"))]
        )
        return unsaid + [Option(mark(o["fields"]), o["label"], o["price"]) for o in pick["options"]]

    def blanks(self) -> list[Blank]:
        """Those of the next form."""

        def preset(blank: Json) -> str:
            return str(reduce(dict.__getitem__, blank["field"].split("/"), blank["preset"]))

        return [
            Blank(each["label"], preset(each) if "preset" in each else "", each["required"])
            for each in self._blanks[len(self.typed) :][:MOST_BLANKS]
        ]

    def picked(self) -> list[tuple[Json, Json]]:
        """Each question that has an answer, with it."""
        found = [(pick, pick["options"][0]) for pick in self._settled]
        for pick, given in zip(self._picks, self._given, strict=False):
            if options := [each for each in pick["options"] if mark(each["fields"]) == given]:
                found.append((pick, options[0]))
            elif given != _UNSAID:
                raise TroubleError("stale")
        return found

    def order(self) -> Json:
        """What was not asked gets its preset."""
        parts = [option["fields"] for _, option in self.picked()]
        parts += [each["preset"] for each in self._unasked if "preset" in each]
        filled = zip(self._blanks, self.typed, strict=False)
        parts += [_filled(blank, text) for blank, text in filled if text.strip()]
        order: Json = reduce(merge_patch, parts, self.offer["order"])
        return order


def _may_go_unsaid(question: Json) -> bool:
    return "preset" in question or not question["required"]


def _filled(blank: Json, text: str) -> Json:
    value: object = text.strip()
    if blank["kind"] == "number":
        try:
            value = int(unicodedata.normalize("NFKC", text))
        except ValueError:
            raise TroubleError("not_a_number", label=blank["label"]) from None
    return at_path(blank["field"], value)

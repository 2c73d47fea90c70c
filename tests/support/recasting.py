"""Retiring and revising in a test's war, and what its players then see."""

from domain.input.patches import plain
from domain.wording import Words
from projections.views import viewers
from projections.views.viewers import Viewer


def revise(war, character, patch, **fields):
    return war.do("revise_sheet", character=character, patch=patch, reason="a twist", **fields)


def unrevisable(war, character, patch):
    return war.refused("revise_sheet", character=character, patch=patch, reason="r")


def retire(war, character):
    return war.do("retire", character=character, reason="dropped out")


def seen(war, result, *characters, revealed=False):
    now = war.journal.present
    viewer = Viewer(frozenset(characters), revealed)
    event = viewers.event(now.outcome(result.seq), viewer, now.speaking(Words()))
    return event and event.as_json()


def dossier(war, observer, subject):
    now = war.journal.present
    return plain(viewers.character(now.state, now.rules, Viewer(frozenset({observer})), subject))

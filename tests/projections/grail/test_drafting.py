"""What orders come to: who finds and senses whom, the sides, and what the GM should see."""

import pytest

from domain.wording import Words
from projections.views import documents
from replays.journal.entries import Record
from replays.scenes.drafting import SceneDraft
from replays.scenes.events import Declared
from replays.scenes.orders import Orders, Sealed
from tests.support.driver import War, blow

CONCEALED = {"rules": "grail-complete", "crimson": {"skills": {"presence_concealment": "C"}}}


def drafted(war, **orders):
    """Each order is a region to scout, then perhaps a stance, a row or a method."""
    present, sealed = war.journal.present, Sealed()
    for character, text in orders.items():
        region, *more = text.split()
        stance, row, method = (
            next((word for word in more if word in words), None)
            for words in (("fight", "watch", "avoid"), ("front", "back"), ("clairvoyance",))
        )
        scout = {
            "type": "scout",
            "actor": character,
            "region": region,
            "method": method or "direct",
        }
        scene = present.scene_start(present.state.scene).seq
        declared = Declared(character, scene, character, "", (scout,), stance=stance, row=row)
        sealed.add(Record(0, "", "", "", None, declared))
    return SceneDraft.of(Orders(sealed, present, present, present.state.scene))


def action_of(draft, actor):
    return next(action for action in draft.actions if action.actor == actor)


def test_clairvoyance_searches_every_region_within_its_rank():
    war = War.at("night", azure={"skills": {"clairvoyance": "D"}})
    others = {"minjun": "school", "crimson": "bridge", "elise": "temple", "violet": "forest"}
    draft = drafted(war, azure="bridge clairvoyance", **others)
    assert action_of(draft, "azure").found == ("minjun", "crimson", "elise")


def test_clairvoyance_looks_out_from_where_it_is_and_only_if_nobody_is_there():
    war = War.at("night", azure={"skills": {"clairvoyance": "E"}})
    war.fight("azure", "seoyeon", region="market")
    draft = drafted(war, azure="bridge clairvoyance", minjun="school", elise="harbor")
    assert action_of(draft, "azure").found == ("minjun",)
    draft = drafted(war, azure="bridge clairvoyance", minjun="school", elise="market")
    assert action_of(draft, "azure").found == ("elise",)


def test_a_servant_senses_who_is_in_which_region_and_the_receipt_agrees():
    war = War.at("night", **CONCEALED)
    others = {"minjun": "market", "crimson": "market", "elise": "harbor", "violet": "temple"}
    scout = action_of(drafted(war, azure="bridge", **others), "azure")
    sensed = [{"character": s.character, "region": s.region} for s in scout.sensed]
    [notice] = war.do("scout", actor="azure", region="bridge", sensed=sensed).told("nearby")
    assert notice["message"].endswith("regions: minjun at market · elise at harbor.")
    assert war.journal.present.scene(1)[-1].notices[0].audience == "team"


def warnings(war):
    present = war.journal.present
    return documents.warnings(present.outcome(present.seq), Words())


def test_the_gm_is_told_that_a_player_is_not_told():
    war = War.at("night")
    war.do("rest", actor="minjun", region="market")
    war.do("scout", actor="azure", region="bridge")
    assert "The player of azure is not told" in warnings(war)[0]


@pytest.mark.parametrize(
    ("orders", "sides"),
    [
        ({"azure": "bridge", "crimson": "bridge"}, None),
        ({"azure": "bridge fight", "crimson": "bridge avoid"}, None),
        (
            {
                "azure": "bridge fight",
                "seoyeon": "bridge",
                "minjun": "bridge",
                "violet": "bridge watch",
            },
            [{"front": ["azure"], "back": ["seoyeon"]}, {"front": ["minjun"]}],
        ),
        (
            {"azure": "bridge back", "seoyeon": "bridge front", "violet": "bridge fight back"},
            [{"front": ["seoyeon"], "back": ["azure"]}, {"front": ["violet"]}],
        ),
    ],
)
def test_stances_and_rows_propose_the_sides(orders, sides):
    [encounter] = drafted(War.at("night"), **orders).findings.encounters
    assert encounter.sides == sides


@pytest.mark.parametrize(("stance", "sides"), [("", 0), ("fight", 2)])
def test_who_is_concealed_is_not_drawn_into_a_battle(stance, sides):
    draft = drafted(War.at("night", **CONCEALED), azure="bridge fight", crimson=f"bridge {stance}")
    assert len(draft.findings.encounters[0].sides or ()) == sides


@pytest.mark.parametrize(
    ("name", "guess", "flag"),
    [
        ("척준경", "척춘경", "is close to"),
        ("Arthur Pendragon", "Arthur", "is close to"),
        ("Jeanne d'Arc", "Jeanne Dark", "is close to"),
        ("那須与一", "那須與一", "is close to"),
        ("Roland", "롤랑", "in another script"),
        ("척준경", "이순신", None),
        ("Roland", "Oliver", None),
        ("Roland", "roland", None),
    ],
)
def test_a_near_miss_is_flagged(name, guess, flag):
    war = War.at("night", crimson={"true_name": name})
    war.give_intel("azure", "crimson", encounter=4)
    war.do("guess_name", actor="azure", subject="crimson", guess=guess)
    assert [flag in warning for warning in warnings(war)] == ([True] if flag else [])


def test_the_gm_is_told_when_one_team_is_left():
    war = War.at("night")
    for victim, hp, told in (
        ("crimson", 80, []),
        ("violet", 80, ["Only one team still has a Servant: seoyeon and azure."]),
        ("minjun", 30, ["Only one team still has a Servant: seoyeon and azure."]),
        ("elise", 30, ["Only one team is left: seoyeon and azure."]),
    ):
        war.fight("azure", victim, region="forest", blows=[blow("azure", victim, hp)])
        assert [
            warning.removesuffix(" The campaign can be ended.") for warning in warnings(war)
        ] == told

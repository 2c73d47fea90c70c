"""A character that the GM plays."""

from tests.support.driver import War, blow, master, overlay, servant
from tests.support.recasting import dossier, seen


def standing(war):
    return war.journal.present.state.teams_standing()


def test_the_teams_standing_leave_out_the_fallen_and_what_the_gm_alone_plays():
    war = War.at("night", servant("shade", npc=True), master("stray"), minjun={"npc": True})
    assert standing(war) == [
        ("seoyeon", "azure"),
        ("minjun", "crimson"),
        ("elise", "violet"),
        ("stray",),
    ]
    war.fight(blows=[blow("azure", "crimson", 80)])
    assert standing(war) == [("seoyeon", "azure"), ("elise", "violet"), ("stray",)]


def test_an_npc_that_gets_a_sheet_keeps_its_name_and_ties_and_can_fight():
    war = War.at("night", {"type": "rename", "character": "florist", "name": "꽃집 주인"})
    war.give("seoyeon", funds=1)
    war.do(
        "daily_life", actor="seoyeon", activity="romance", companions=["florist"], trust_change=2
    )
    assert war.refused(master("florist")).code == "id_taken"
    war.do(master("florist", npc=True))
    assert (war["florist"]["name"], war["florist"]["trust"]) == ("꽃집 주인", {"seoyeon": 7})
    assert war.intel("seoyeon", "florist") == {"encounter": 1}
    assert war.refused(master("florist", npc=True)).code == "id_taken"
    result = war.fight("crimson", "florist", blows=[blow("crimson", "florist", 30)])
    assert war["florist"]["status"] == "fallen" and result.change("crimson", "merit")


def test_the_name_that_an_npc_keeps_may_not_be_its_true_name():
    war = War.at("night", {"type": "add_npc", "id": "monk", "name": "Benkei"})
    assert war.refused(servant("monk", npc=True, true_name="Benkei")).code == "public_true_name"


def test_full_intel_on_an_npc_gives_its_true_name_under_the_dice_edition():
    war = War.at("night", rules="grail-dice")
    war.give_intel("azure", "florist", general=5)
    assert len(war.do(servant("florist", npc=True)).told("name_learnt")) == 1
    assert war["azure"]["known_names"] == ["florist"]


def test_an_npc_servant_starves_only_once_it_has_lost_a_master():
    shades = servant("shade", npc=True), servant("ghoul", npc=True, upkeep=7)
    war = War.at("night", *shades, crimson={"npc": True}, violet={"npc": True})
    war.do("retire", character="minjun", reason="r")
    assert war.scene().changes("mana") == {"azure": -5, "crimson": -55, "violet": -5, "ghoul": -7}


def test_other_teams_cannot_tell_who_the_gm_plays():
    def known(npc):
        war = War.at("night", azure={"npc": npc})
        war.give_intel("crimson", "azure", encounter=5, combat=5)
        return dossier(war, "crimson", "azure"), seen(war, war.do(servant("x", npc=npc)), "crimson")

    assert known(True) == known(False)


def test_house_rules_know_who_is_an_npc():
    pay = {"on": "rest", "when": "!who.npc", "do": [{"post": "funds", "amount": 1}]}
    war = War.at("night", rules=overlay(house={"pay": pay}), azure={"npc": True})
    assert [war.do("rest", actor=key).changes("funds") for key in ("azure", "violet")] == [
        {},
        {"violet": 1},
    ]

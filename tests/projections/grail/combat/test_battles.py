"""Rows, sides, spells, items, rulings, and what outlasts a battle."""

import pytest

from tests.support.arena import Fight, armed, armed_war, owning, skilled
from tests.support.driver import overlay, phantasm, stats

NP = {"phantasm": "np"}
ROWS = ("azure / seoyeon", "crimson / minjun")


def at(target, card="smash"):
    return {"card": card, "target": target}


def cast(*spells):
    return {"spells": list(spells)}


@pytest.mark.parametrize(
    ("sheet", "card", "damage", "mana"),
    [
        (armed("ranged"), "smash", 5 - 2, 2),
        ({}, "magic", (0, 5), 0),
        (skilled(throwing="E"), "smash", 5, 2 + 1),
        (skilled(mana_burst="E"), "smash", (0, 4), 2 + 1),
        (armed("ranged") | skilled(clairvoyance="E"), "smash", 5, 2),
        (armed("ranged") | skilled(clairvoyance="C", vitrification="A"), "snipe", 3, 2),
    ],
)
def test_reaching_the_back_row(sheet, card, damage, mana):
    fight = Fight(armed_war(azure=sheet), *ROWS)
    assert fight.turn(azure=at("minjun", card)) == {"minjun": damage}
    assert fight["azure"]["mana"] == 80 - mana


@pytest.mark.parametrize("sheet", [{}, armed()])
def test_out_of_reach(sheet):
    assert Fight(armed_war(azure=sheet), *ROWS).refused(azure=at("minjun")) == "out_of_reach"


def test_back_rows_are_three_steps_apart():
    fight = Fight(armed_war(azure=armed("ranged")), "seoyeon / azure", "crimson / minjun")
    assert fight.turn(azure=at("minjun")) == {"minjun": 5 - 2 * 2}


def test_a_far_snipe_exposes_the_sniper_and_can_be_dodged():
    sniper = armed("ranged") | skilled(clairvoyance="A")
    war = armed_war(azure=sniper, crimson=skilled(arrow_protection="E"))
    fight, shot = Fight(war, "azure", "minjun / crimson"), at("crimson", "snipe")
    assert fight.turn(azure=shot) == {}
    assert fight.turn(azure=shot) == {"crimson": 5 - 1}
    assert fight.turn(azure=shot, crimson="magic") == {"azure": max(5 + 2, 5)}


def test_a_master_uses_combat_and_magic():
    war = armed_war(seoyeon={"stats": {"combat": 4, "magic": 1}})
    fight = Fight(war, "seoyeon", "minjun")
    assert fight.turn(seoyeon="onslaught") == {"minjun": 4 + 2}
    assert fight.turn(seoyeon="magic") == {"minjun": (0, 1 + 2)}


def test_true_name():
    war = armed_war(azure=owning(phantasm("np")))
    war.give_intel("azure", "crimson", encounter=4)
    war.do("guess_name", actor="azure", subject="crimson", guess="Jumong")
    fight = Fight(war)
    assert fight.turn(azure="normal", crimson="normal") == {"crimson": 3 + 2}
    assert fight.turn(azure=NP) == {"crimson": 6 + 2}


@pytest.mark.parametrize(
    ("region", "intel", "benefit"), [("bridge", 1, 2), ("bridge", 2, 0), ("school", 1, 0)]
)
def test_workshop(region, intel, benefit):
    war = armed_war(azure={"class_": "caster", "workshop": "bridge"})
    war.give_intel("crimson", "azure", workshop=intel)
    fight = Fight(war, region=region)
    assert fight.turn(azure="smash") == {"crimson": 5 + benefit}
    assert fight.turn(crimson="smash") == {"azure": 5 - benefit}


@pytest.mark.parametrize(
    ("item", "card", "damage", "cards"),
    [
        ("giant_belt", "smash", 5 + 2, 2 + 1),
        ("thunder_shield", "counter", 5 + 2, 2 + 1),
        ("fairy_shoes", "onslaught", 5 + 2, 2 + 1),
        ("rabbit_foot", "critical", 6, 2 + 1),
        ("mage_cloak", "magic", (0, 3 + 1 + 2), 2),
    ],
)
def test_item(item, card, damage, cards):
    war = armed_war()
    war.give_item("seoyeon", item)
    fight = Fight(war)
    assert [fight.turn(azure=card) for _ in range(cards)] == [{"crimson": damage}] * cards
    assert fight.refused(azure=card) == "card_used_up"


def test_items_for_the_master_and_charms():
    war = armed_war()
    for item in ("cat_claw", "mana_necklace", "guard_charm", "life_charm"):
        war.give_item("seoyeon", item)
    fight = Fight(war, "seoyeon azure", "crimson")
    assert fight["azure"]["hp"] == 80 + 10 + 20
    assert fight.turn(seoyeon="normal") == {"crimson": 3 + 1}
    assert fight.turn(seoyeon="magic") == {"crimson": (0, 3 + 1 + 2)}


def test_summon():
    fight = Fight(armed_war(), "seoyeon", "crimson")
    assert fight.refused(azure="normal") == "not_fighting"
    assert fight.turn(seoyeon=cast("summon"), azure="normal") == {"crimson": 3 + 2}
    assert fight.turn(crimson=at("azure")) == {"azure": 5 + 2}
    assert fight.close().change("seoyeon", "command_spells") == -1


def test_retreat():
    fight = Fight(armed_war(azure={"max_hp": 5}))
    fight.turn(crimson="critical")
    assert fight.refused(crimson="normal") == "battle_decided"
    fight.turn(seoyeon=cast("retreat"))
    assert fight.close().change("seoyeon", "command_spells") == -1
    assert not fight.war.journal.present.state.characters["azure"].fallen
    assert Fight(armed_war(), *ROWS).refused(seoyeon=cast("retreat")) == "master_present"


def test_assault():
    war = armed_war(azure=owning(phantasm("np")))
    war.do("command_spell", actor="seoyeon", kind="assault")
    fight = Fight(war)
    assert [fight.turn(azure="smash") for _ in range(2 * 2)] == [{"crimson": 5 + 2}] * 4
    assert fight.refused(azure="smash") == "card_used_up"
    assert fight.turn(azure=NP) == {"crimson": 6}


def test_empower_waives_only_the_uses_own_cost():
    fight = Fight(armed_war(azure=owning(phantasm("np"))), *ROWS)
    assert fight.refused(seoyeon=cast("empower")) == "nothing_to_empower"
    for _ in range(2):
        fight.turn(seoyeon=cast("empower"), azure=NP)
        fight.turn()
        fight.turn()
    assert fight.close().change("azure", "mana") == -((9 - 9) + ((9 + 9) * 2 - 9))


@pytest.mark.parametrize(("wound", "hp"), [(40, 80 - 40 + 30), (10, 80)])
def test_guard(wound, hp):
    fight = Fight(armed_war())
    fight.turn([{"actor": "crimson", "base": wound}], crimson="normal")
    fight.turn(seoyeon=cast("guard"))
    fight.close()
    assert fight.war["azure"]["hp"] == hp


def test_force_attack():
    fight = Fight(armed_war(crimson=skilled(divinity="A")))
    fight.turn(seoyeon=cast("force_attack"))
    for answer in ("counter", "magic", "counter"):
        assert fight.turn(azure="smash", crimson=answer) == {"crimson": 5}
    assert fight.turn(azure="smash") == {"crimson": 5 - 2}


def test_a_forced_normal_card_is_no_longer_normal():
    fight = Fight(armed_war(azure=skilled(vitrification="A")))
    assert fight.turn(seoyeon=cast("force_attack"), azure="normal") == {"crimson": 3}


def test_special_additions_do_not_decide_between_forced_cards():
    fight = Fight(armed_war(azure=skilled(charisma="A")))
    fight.turn(seoyeon=cast("force_attack"), minjun=cast("force_attack"))
    assert fight.turn(azure="normal", crimson="normal") == {}


def test_absolute_defense():
    fight = Fight(armed_war())
    fight.turn(seoyeon=cast("absolute_defense"), crimson="normal")
    assert [fight.turn(crimson="normal") for _ in range(3)] == [{}, {}, {"azure": 3}]
    assert fight.refused(seoyeon=cast("guard", "guard", "guard")) == "not_enough"
    assert fight.close().change("azure", "hp") == -3


@pytest.mark.parametrize("cover", [False, True])
@pytest.mark.parametrize(
    ("scale", "mana", "extra", "splash"),
    [
        ("anti_unit", 3, 0, 0),
        ("anti_army", 5, 0, 1),
        ("anti_fortress", 10, 2, 2),
        ("anti_country", 12, 3, 3),
    ],
)
def test_scale(scale, mana, extra, splash, cover):
    fight = Fight(armed_war(azure=owning(phantasm("np", scale=scale))), *ROWS)
    taken = fight.turn(azure=NP, crimson={"cover": cover})
    assert taken["crimson"] == 6 + extra + splash * cover
    assert taken.get("minjun", 0) == splash * (not cover)
    assert fight.close().change("azure", "mana") == -3 * mana


def test_anti_world_hits_everyone():
    war = armed_war(azure=owning(phantasm("np", rank="EX", scale="anti_world")))
    fight = Fight(war, "azure", "crimson", "violet")
    assert fight.turn(azure=NP) == {"crimson": 14 + 5, "violet": 14 + 5}
    assert fight.close().change("azure", "mana") == -7 * 15


def test_targets_of_a_scale():
    war = armed_war(azure=owning(phantasm("np", scale="anti_army")))
    fight, aim = Fight(war, "azure", "crimson violet elise / minjun"), NP | {"target": "crimson"}
    assert fight.refused(azure=aim | {"more_targets": ["violet", "elise"]}) == "too_many_targets"
    taken = fight.turn(azure=aim | {"more_targets": ["violet"]})
    assert taken == {"crimson": 6, "violet": 6, "minjun": 1}


def test_an_army_is_divided_as_its_owner_wishes():
    fight = Fight(armed_war(azure=owning(phantasm("np", "army"))), "azure", "crimson violet")
    taken = fight.turn(azure=NP | {"army_targets": {"crimson": 1, "violet": 4}})
    assert taken == {"crimson": 3, "violet": 4 * 3}


def test_an_alliance():
    fight = Fight(armed_war(azure=skilled(charisma="E")), "azure violet", "crimson")
    assert fight.refused(crimson="normal") == "choose_one"
    taken = fight.turn(azure="normal", violet="normal", crimson=at("azure"))
    assert taken == {"azure": 5 - 2, "crimson": 3 + 1}


def test_three_sides_fight_until_one_is_left():
    war = armed_war(crimson={"max_hp": 5}, violet={"max_hp": 11})
    fight = Fight(war, "azure", "crimson", "violet")
    taken = fight.turn(azure=at("crimson"), crimson=at("violet"), violet=at("azure"))
    assert taken == {"azure": 5, "crimson": 5, "violet": 5}
    assert fight.refused(crimson=at("azure")) == "fallen"
    fight.turn(azure="critical")
    assert fight.close().change("azure", "merit") == 1 + 1 + 1  # the victory, and each felled


def test_a_field_ends_with_an_owner_felled_by_another_fields_end():
    sheet = owning(phantasm("np", "field", "EX", traits=[{"trait": "phantasm_defense", "rank": 5}]))
    war = armed_war(azure=sheet | {"max_hp": 1, "max_mana": 7 * 3 + 7}, crimson=sheet)
    fight = Fight(war, "azure violet", "crimson")
    fight.turn(azure=NP, crimson=NP)
    rulings = [{"actor": "violet", "base": 80 + 25}, {"actor": "crimson", "base": 25}]
    burst = (7 + 1) // 2
    taken = fight.turn(rulings, violet="normal", crimson=at("azure", "normal"))
    assert taken == {"azure": burst, "crimson": (80, burst), "violet": (0, burst)}


def test_rulings():
    fight = Fight(armed_war())
    cards = {"azure": "normal", "crimson": "smash"}
    assert fight.turn([{"actor": "azure", "wins": True}], **cards) == {"crimson": 3}
    assert fight.turn([{"actor": "crimson", "base": 9}], **cards) == {"azure": 9}
    assert fight.turn([{"actor": "azure", "wins": False}], azure="critical") == {}


def test_a_house_skill_needs_no_code():
    effect = {"does": "add", "on": ["critical"], "per_rank": 2, "times": 1}
    war = armed_war(overlay(skills={"keen": {"effects": [effect]}}), azure=skilled(keen="E"))
    fight = Fight(war)
    assert [fight.turn(azure="critical")["crimson"] for _ in range(2)] == [6 + 2, 6]


def test_magecraft_casts_support_spells():
    fight = Fight(armed_war(azure=skilled(magecraft="C")))
    assert fight.refused(crimson={"support_spells": 1}) == "cannot_cast"
    fight.turn(azure={"support_spells": 2})
    assert fight.close().changes("secrecy") == {"azure": -2}


def test_a_mana_reactor_fights_on_its_surplus():
    fight = Fight(armed_war(azure=skilled(mana_reactor="C")))
    fight.turn(azure="normal")
    fight.close()
    assert fight.war["azure"]["mana"] == 80 + 3 * 2 - 2


def test_golden_rule_doubles_the_merit_of_a_played_battle():
    fight = Fight(armed_war(azure=skilled(golden_rule="E"), crimson={"max_hp": 3}))
    fight.turn(azure="normal")
    use = {"actor": "azure", "skill": "golden_rule", "choice": "merit"}
    assert fight.close(skill_uses=[use]).change("azure", "merit") == (1 + 1) * 2


def test_disengage_undoes_the_last_cards_that_hurt():
    fight = Fight(armed_war(azure=skilled(disengage="C")))
    for card in ("critical", "smash", "counter", "onslaught"):
        fight.turn(azure="normal", crimson=card)
    result = fight.close(skill_uses=[{"actor": "azure", "skill": "disengage"}])
    assert (result.change("azure", "hp"), result.change("azure", "mana")) == (-6, -2)


def graft(skills, **use):
    """Azure, of E strength, fells crimson, of A strength and Magic Resistance."""
    azure = skilled(**skills) | {"stats": stats(strength="E")}
    crimson = skilled(magic_resistance="A") | {"stats": stats(strength="A"), "max_hp": 6}
    fight = Fight(armed_war(azure=azure, crimson=crimson))
    fight.turn(azure="critical")
    fight.close(skill_uses=[{"actor": "azure", "skill": "self_modification", **use}])
    return fight.war.sheet("azure")


def test_self_modification_takes_or_raises_a_stat():
    skills = {"self_modification": "D"}
    assert graft(skills, choice="strength", target="crimson")["stats"]["strength"] == "A"
    assert graft(skills, choice="strength")["stats"]["strength"] == "D"


def test_self_modification_swaps_a_skill():
    kept = {"self_modification": "D", "presence_concealment": "A", "vitrification": "D"}
    use = {"choice": "magic_resistance", "target": "crimson", "drop": "monstrous_strength"}
    sheet = graft(kept | {"monstrous_strength": "E"}, **use)
    assert sheet["skills"] == kept | {"magic_resistance": "A"}


def test_a_scouts_shot_deals_its_rank_unless_dodged():
    for target, damage in ({}, 3), (skilled(arrow_protection="E"), 0):
        war = armed_war(azure=skilled(clairvoyance="C") | armed("ranged"), crimson=target)
        use = {"actor": "azure", "skill": "clairvoyance", "target": "crimson"}
        result = war.do(
            "scout",
            actor="azure",
            method="clairvoyance",
            region="bridge",
            found=["crimson"],
            skill_uses=[use],
        )
        assert result.change("crimson", "hp") == -damage

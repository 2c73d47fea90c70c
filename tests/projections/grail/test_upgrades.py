"""What experience buys."""

import pytest

from tests.support.driver import War, stats

PRICES = [
    ("seoyeon", "luck", None, 5),
    ("seoyeon", "conviction", None, 5),
    ("seoyeon", "new_strategy", "feint", 5),
    ("seoyeon", "strategy_rank", "ambush", 5 + 1),
    ("seoyeon", "strategy_rank", "siege", 5 + 2),
    ("seoyeon", "hp", None, 5),
    ("seoyeon", "mana", None, 5),
    ("seoyeon", "combat", None, 15),
    ("seoyeon", "magic", None, 15),
    ("seoyeon", "specialize", "magic", 30),
    ("azure", "hp", None, 10),
    ("azure", "mana", None, 10),
    ("azure", "card_damage", "smash", 10),
    ("azure", "stat_rank", "agility", 20),
    ("azure", "stat_plus", "agility", 20),
    ("azure", "skill_rank", "instinct", 20),
]


@pytest.fixture
def war():
    return War.at(
        "night",
        seoyeon={"strategies": {"ambush": 1, "siege": 2}},
        azure={"stats": stats(strength="A", luck="E"), "skills": {"instinct": "C", "riding": "A"}},
    )


def purchase(actor, upgrade, target=None):
    return {"type": "spend_experience", "actor": actor, "upgrade": upgrade, "target": target}


def buy(war, actor, upgrade, target=None):
    war.give(actor, experience=30)
    war.do(purchase(actor, upgrade, target))


@pytest.mark.parametrize(("actor", "upgrade", "target", "cost"), PRICES)
def test_an_upgrade_costs_its_price_and_is_refused_one_point_short(
    war, actor, upgrade, target, cost
):
    war.give(actor, experience=cost - 1)
    war.give(war[actor]["partner"], experience=100)
    refusal = war.refused(purchase(actor, upgrade, target))
    assert refusal.rule == f"upgrades.{war[actor]['role']}.{upgrade}"
    assert (refusal.params["needs"], refusal.params["has"]) == (cost, cost - 1)
    war.give(actor, experience=1)
    assert war.do(purchase(actor, upgrade, target)).changes("experience") == {actor: -cost}


@pytest.mark.parametrize(
    ("actor", "account", "usual", "gain"),
    [
        ("seoyeon", "luck", 3, 1),
        ("seoyeon", "conviction", 3, 1),
        ("seoyeon", "combat", 3, 1),
        ("seoyeon", "magic", 3, 1),
        ("seoyeon", "hp", 30, 5),
        ("seoyeon", "mana", 30, 5),
        ("azure", "hp", 80, 5),
        ("azure", "mana", 80, 5),
    ],
)
def test_a_higher_maximum_raises_the_present_value_as_much(war, actor, account, usual, gain):
    war.adjust(actor, account, -2)
    buy(war, actor, account)
    assert (war[actor][account], war[actor][f"max_{account}"]) == (usual - 2 + gain, usual + gain)


@pytest.mark.parametrize(
    ("actor", "upgrade", "hp", "mana"),
    [("seoyeon", "hp", 5 + 1, 5), ("seoyeon", "mana", 5, 5 + 1), ("azure", "hp", 20, 20)],
)
def test_only_a_masters_hp_and_mana_upgrades_add_to_recovery(war, actor, upgrade, hp, mana):
    buy(war, actor, upgrade)
    war.give(actor, hp=-25, mana=-25)
    result = war.do("rest", actor=actor)
    assert (result.change(actor, "hp"), result.change(actor, "mana")) == (hp, mana)


def test_a_strategy_starts_at_rank_one_and_rises_by_one(war):
    buy(war, "seoyeon", "new_strategy", "feint")
    buy(war, "seoyeon", "strategy_rank", "siege")
    assert war.sheet("seoyeon")["strategies"] == {"ambush": 1, "siege": 2 + 1, "feint": 1}


def test_specializing_marks_one_stat(war):
    buy(war, "seoyeon", "specialize", "magic")
    assert war.sheet("seoyeon")["specialized"] == ["magic"]


def test_card_damage_adds_one_to_one_kind_of_card(war):
    for card in ("smash", "smash", "magic"):
        buy(war, "azure", "card_damage", card)
    bonuses = war.sheet("azure")["card_bonuses"]
    assert {card: bonus["damage"] for card, bonus in bonuses.items()} == {"smash": 2, "magic": 1}


@pytest.mark.parametrize(
    ("upgrade", "part", "target", "rank"),
    [
        ("stat_rank", "stats", "endurance", "B"),
        ("stat_rank", "stats", "mana", "B"),
        ("stat_plus", "stats", "strength", "A+"),
        ("skill_rank", "skills", "instinct", "B"),
    ],
)
def test_a_rank_or_a_plus_changes_the_sheet_but_not_hp_or_mana(war, upgrade, part, target, rank):
    buy(war, "azure", upgrade, target)
    assert war.sheet("azure")[part][target] == rank
    assert (war["azure"]["max_hp"], war["azure"]["max_mana"]) == (80, 80)


@pytest.mark.parametrize(
    ("actor", "upgrade", "target", "rule"),
    [
        ("azure", "stat_rank", "strength", "upgrades.top_rank"),
        ("azure", "skill_rank", "riding", "upgrades.top_rank"),
        ("azure", "skill_rank", "bravery", "upgrades.servant.skill_rank"),
        ("azure", "stat_rank", None, "upgrades.servant.stat_rank"),
        ("azure", "luck", None, "cast.role"),
        ("seoyeon", "card_damage", "smash", "cast.role"),
        ("seoyeon", "strategy_rank", "feint", "upgrades.master.strategy_rank"),
        ("seoyeon", "new_strategy", "ambush", "upgrades.master.new_strategy"),
    ],
)
def test_an_upgrade_that_cannot_apply_is_refused(war, actor, upgrade, target, rule):
    war.give(actor, experience=30)
    assert war.refused(purchase(actor, upgrade, target)).rule == rule

"""What expressions can read."""

import unicodedata

import pytest

from tests.projections.house.writing import altering, perform, post, rest, rule, war_with
from tests.support.driver import battle, blow, phantasm, release, stats

CAST = {
    "bridge": {"tags": ["river"]},
    "seoyeon": {"backgrounds": ["student"], "groups": ["clock_tower"], "max_mana": 40},
    "azure": {
        "class_": "lancer",
        "stats": stats(strength="A", luck="E"),
        "skills": {"bravery": "B"},
        "phantasms": [phantasm("horn", scale="anti_army")],
    },
}
ISLAND = {"type": "add_region", "id": "island"}


def untrue(action, claims, *earlier, who="azure", **fields):
    """The claims that do not hold for `who` in the action. A failure counts as that too."""
    on, only = fields.pop("on", action["type"]), f'who.id == "{who}"'
    house = {
        f"r{n}": rule(on, {"tell": claim}, when=[only, claim], **fields)
        for n, claim in enumerate(claims)
    }
    tables = {"marks": {"base": {"region": True}, "m": {}}, "activities": {"a": {}}}
    war = war_with(ISLAND, cast=CAST, house=house, accounts={"오염": {"start": 2}}, **tables)
    for each in earlier:
        war.do(each)
    held = {notice["rule"] for notice in war.do(action).told("told")}
    return [claim for n, claim in enumerate(claims) if f"house.r{n}" not in held]


def adjust(character, account, amount, **fields):
    return {
        "type": "adjust",
        "character": character,
        "account": account,
        "amount": amount,
        "reason": "r",
    } | fields


def test_a_characters_facts():
    earlier = [
        adjust("azure", "hp", -50),
        adjust("azure", "merit", 3),
        adjust("seoyeon", "items", 2, subject="box_tape"),
        {"type": "mark", "character": "azure", "mark": "base", "region": "school"},
    ]
    claims = [
        'who.role == "servant" && partner.role == "master" && partner.id == "seoyeon"',
        'who.class == "lancer" && partner.class == ""',
        'who.region == "bridge" && partner.region == ""',
        "who.hp == 50 && who.max_hp == 80 && who.mana == 80 && partner.max_mana == 40",
        "who.secrecy == 200 && who.sanctions == 0 && !who.fallen",
        "who.merit == 3 && who.funds == 0 && who.experience == 0",
        "partner.command_spells == 3 && who.command_spells == 0",
        "[partner.luck, partner.conviction, partner.combat, partner.magic] == [3, 3, 3, 3]",
        'who.accounts["오염"] == 2 && who.accounts.n == 0 && size(who.accounts) == 2',
        "who.skills.bravery == 4 && who.skills.riding == 0 && partner.skills.bravery == 0",
        "who.stats.strength == 5 && who.stats.luck == 1 && who.stats.phantasm == 3",
        "partner.stats.combat == 3 && partner.stats.strength == 0",
        "partner.items.box_tape == 2 && partner.items.cat_claw == 0 && who.items.box_tape == 0",
        'who.marks.base == "school" && !("m" in who.marks) && size(partner.marks) == 0',
        'partner.backgrounds == ["student"] && "clock_tower" in partner.groups',
        "who.backgrounds == [] && who.groups == []",
        'partner.stated == ["max_mana"] && who.stated == []',
        "!who.front && !who.won && who.released == [] && who.felled == []",
        "battle.sides == 0 && battle.turns == 0",
    ]
    assert untrue(rest(region="bridge"), claims, *earlier) == []


def test_nobody_has_blanks():
    claims = [
        'other.id == "" && target.id == "" && other.role == "" && other.class == ""',
        "other.mana == 0 && other.max_hp == 0 && other.skills.riding == 0 && other.accounts.n == 0",
        'other.region == "" && other.groups == [] && size(other.marks) == 0 && !other.front',
        'region.id == "" && region.tags == [] && action.region == ""',
    ]
    assert untrue(rest(), claims) == []


def test_the_scene_the_region_and_the_map():
    claims = [
        'scene.number == 3 && scene.day == 2 && scene.phase == "night"',
        'region.id == "bridge" && region.tags == ["river"]',
        'steps("bridge", "bridge") == 0 && steps(region.id, "market") == 1',
        'steps("school", "forest") == 5 && steps("forest", "school") == 5',
        'steps("school", "island") == 1000 && steps("island", "island") == 0',
        'steps("", "") == 1000 && steps("school", "moon") == 1000 && steps("moon", "moon") == 1000',
    ]
    scenes = ({"type": "start_scene", "phase": phase} for phase in ("day", "night"))
    assert untrue(rest(region="bridge"), claims, *scenes) == []


def test_steps_follow_the_map_as_it_grows():
    war = war_with(house={"r": rule("rest", post(amount='steps("school", "forest")'))})
    assert war.do(rest()).change("azure", "n") == 5
    war.do("add_region", id="tunnel", adjacent=["school", "forest"])
    assert war.do(rest("violet")).change("violet", "n") == 2


def test_a_battles_facts():
    fight = battle(
        "azure / seoyeon",
        "crimson",
        "violet",
        turns=7,
        winner="seoyeon",
        phantasms=[release("azure", "horn")],
        blows=[blow("azure", "crimson", 80)],
    )
    claims = [
        "who.front && !partner.front && who.won && partner.won",
        'who.released == ["anti_army"] && partner.released == []',
        'who.felled == ["crimson"] && partner.felled == []',
        "battle.sides == 3 && battle.turns == 7 && action.turns == 7",
        'action.winner == "seoyeon" && !action.magic && action.fallen == []',
        'who.region == "bridge"',
        'other.id == "crimson" && other.fallen && other.hp == 0 && other.front && !other.won',
    ]
    assert untrue(fight, claims, about="opponents") == []


@pytest.mark.parametrize(
    ("action", "claim"),
    [
        (
            {"type": "feed", "region": "school", "victims": 2},
            "action.victims == 2 && action.mana_gained == 0",
        ),
        (
            {"type": "scout", "region": "school", "found": ["violet"]},
            'action.found == ["violet"] && action.method == "direct"',
        ),
        (
            {"type": "daily_life", "activity": "work"},
            'action.activity == "work" && action.reward == "" && action.companions == []',
        ),
        (
            perform("azure", target="violet", amount=-3),
            "action.amount == -3 && action.target == target.id && target.max_hp == 80",
        ),
        (
            perform("azure", target="florist"),
            'target.id == "florist" && target.role == "npc" && target.hp == 0',
        ),
        (
            perform("azure"),
            'action.amount == 0 && action.actor == "azure" && action.type == "perform"',
        ),
    ],
)
def test_an_actions_fields(action, claim):
    assert untrue(action | {"actor": "azure"}, [claim]) == []


def test_a_field_of_another_action_in_the_list_is_blank():
    assert (
        untrue(rest(), ["action.victims == 0 && action.found == []"], on=["rest", "feed", "scout"])
        == []
    )


def test_unpaid_upkeep_and_risen_stats():
    ending = {"type": "start_scene", "phase": "day"}
    assert untrue(ending, ["who.unpaid == 3"], adjust("azure", "mana", -78), on="scene_end") == []
    upgrade = {
        "type": "spend_experience",
        "actor": "azure",
        "upgrade": "stat_rank",
        "target": "민첩",
    }
    claim = 'who.risen.agility == 1 && who.risen.luck == 0 && action.target == "agility"'
    assert untrue(upgrade, [claim], adjust("azure", "experience", 20)) == []


def test_the_language():
    claims = [
        "7 / 2 == 3 && -7 / 2 == -3 && -7 % 2 == -1 && 0x10 == 16",
        "has(who.skills.riding) && !has(who.marks.m)",
        '"riding" in who.skills // which has every known id',
        "who.accounts.`n` == 0",
        '{"a": {"b": [[4]]}}.a.b[0][0] == 4',
        '{"lancer": 2, "saber": 1}[who.class] == 2',
        'who.id.matches("^az.*e$") && who.id.startsWith("a") && string(who.hp).endsWith("0")',
        "who.skills != partner.skills && who.items == partner.items && who.marks == {}",
        'who.skills[who.hp > 0 ? "bravery" : "riding"] == 4',
        "who.skills.bravery + size(who.skills) > 20",
        "1 / who.merit > 0 || true",
        unicodedata.normalize("NFD", 'who.accounts["오염"] == 2'),
        "(" * 20 + "true" + ")" * 20,
        f'size("{"가" * 485}") == 485',
    ]
    assert len(claims[-1]) == 500
    assert untrue(rest(), claims) == []


def test_a_fact_past_64_bits_fails_its_rule_and_no_more():
    factors = {"day_factor": 1000, "day_front_factor": 1000, "repeat_factor": 10}
    war = war_with(
        phase="day",
        cast=CAST,
        secrecy=factors | {"repeat_limit": 1_000_000},
        scales={"anti_army": {"secrecy": 1000}},
        house={"r": altering("secrecy", "amount / 2")},
    )
    for _ in range(6):
        war.fight()
    uses = [release("azure", "horn", cards=1000)] * 4  # 4 × 3,000,000 × 1,000,000 × 1,000,000
    result = war.fight(phantasms=uses, waive=["phantasms.mana", "phantasms.cards"])
    assert [notice["character"] for notice in result.told("house_failed")] == ["azure"]
    assert war["azure"]["secrecy"] == 0

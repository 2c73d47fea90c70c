"""The dice edition's split. Servants `a` to `e` have C in every stat, and Masters `ma` to `me`."""

from collections import Counter
from random import Random

import pytest
from msgspec import to_builtins

from domain.input.patches import plain
from domain.input.reading import read
from domain.refusals import RefusedError
from domain.wording import Words
from replays.scenes.battles import PlayedBattle, from_evidence
from tests.support.driver import War, master, phantasm, servant, side

PHANTASMS = [
    phantasm("spear"),
    phantasm("wave", scale="anti_army"),
    phantasm("mist", "field", "D"),
]
FULL = 3 * 6  # three cards of a C attack


@pytest.fixture
def war():
    cast = [{"type": "add_region", "id": "bridge"}]
    for key in "abcde":
        cast.append(master(f"m{key}", stats={"combat": 2, "magic": 3}))
        cast.append(servant(key, master=f"m{key}", phantasms=PHANTASMS))
    return War(*cast, {"type": "start_scene", "phase": "night"}, rules="grail-dice")


def strike(actor, total=0, **fields):
    return {"actor": actor, "total": total, **fields}


def play(war, sides, *plays):
    opening = {"region": "bridge", "sides": [side(text) for text in sides.split("|")]}
    played = PlayedBattle.open(war.journal.present, opening)
    played.play(read({"plays": list(plays)}, played.system.turn_type), Random(1))
    return played


def fight(war, sides, *plays):
    """The HP that each lost, and the winner. The ledger must end as the log does."""
    played = play(war, sides, *plays)
    shown, action = to_builtins(played.calculator.battle.balances()), played.close({})
    before = {key: war[key]["hp"] for key in shown}
    merit = {key: war[key]["merit"] for key in shown}
    result = war.do(plain(action))
    for key, held in shown.items():
        for account in ("hp", "mana", "command_spells"):
            assert war[key].get(account, 0) == held[account], (key, account)
        spent = sum(p["amount"] for p in result.posted(key, "merit") if p["amount"] < 0)
        assert merit[key] + spent == held["merit"], key
    assert to_builtins(from_evidence(war.journal, result.seq).calculator.battle.balances()) == shown
    return dict(+Counter({key: hp - war[key]["hp"] for key, hp in before.items()})), action.winner


def test_one_against_one(war):
    assert fight(war, "a|b", strike("a", 20), strike("b", 15)) == ({"a": 15, "b": 20}, "a")


def test_a_tie_has_no_winner(war):
    assert fight(war, "a|b", strike("a", 9), strike("b", 9))[1] is None


def test_intel_and_the_true_name_add(war):
    war.give_intel("a", "b", general=3)
    war.do("reveal_name", actor="a", to="b")
    lost, _ = fight(war, "a|b", strike("a", 10), strike("b", 10))
    assert (lost["b"], lost["a"]) == (10 + 3, 10 + 2)


def test_luck_adds_and_reduces_but_does_not_change_the_winner(war):
    war.give("a", merit=1)
    lucky = strike("a", 10, luck=True, luck_rolls=[1, 2, 3])
    assert fight(war, "a|b", lucky, strike("b", 18)) == ({"a": 18 - 6, "b": 10 + 6}, "b")


@pytest.mark.parametrize(("stat", "damage"), [("combat", 10 * 2), ("magic", 5 * 3)])
def test_the_masters_strike_goes_straight_off_hp(war, stat, damage):
    war.give("a", merit=2)
    war.give("ma", merit=3)
    war.give("b", merit=1)
    lucky = strike("b", luck=True, luck_rolls=[6, 6, 6])
    lost, _ = fight(war, "a / ma|b", strike("a", 4, master_strike=stat), lucky)
    assert lost == {"a": 18, "b": damage}  # luck takes off only the 4


def test_max_damage_takes_the_highest_roll_with_luck(war):
    war.give("a", merit=1)
    spell = {"actor": "ma", "spells": ["max_damage"]}
    lost, _ = fight(war, "a|b", strike("a", 5, dice=4, luck=True), spell)
    assert (lost, war["ma"]["command_spells"]) == ({"b": 5 + 4 * 6 + 3 * 6}, 3 - 1)


def test_an_empowered_phantasm_costs_no_mana(war):
    spell = {"actor": "ma", "spells": ["empower"]}
    fight(war, "a / ma|b", strike("a", phantasm="wave"), spell)
    assert war["a"]["mana"] == 80


@pytest.mark.parametrize(
    ("fields", "each", "target"),
    [
        ({}, (20 + 11) // 3, 0),  # the sum is divided: 20 // 3 + 11 // 3 is one less
        ({"phantasm": "wave"}, (20 + 11) // 3 + FULL, 0),
        ({"phantasm": "mist", "phantasm_damage": 7}, (20 + 11) // 3 + 7, 0),
        ({"phantasm": "spear", "target": "d"}, (20 // 2 + 11) // 3, FULL),
    ],
)
def test_two_against_three(war, fields, each, target):
    others = [strike("b", 11), strike("c", 9), strike("d", 7), strike("e", 5)]
    lost, _ = fight(war, "a b|c d e", strike("a", 20, **fields), *others)
    back = (9 + 7 + 5) // 2
    assert lost == {"a": back, "b": back, "c": each, "d": each + target, "e": each}


@pytest.mark.parametrize(
    ("fields", "first", "newcomer"),
    [
        ({}, 24 // 2 + 12 // 2, 12 // 2),
        ({"phantasm": "spear", "target": "a"}, FULL + 12 // 2, 12 // 2),
        ({"phantasm": "spear", "target": "c"}, 24 // 2, FULL),
    ],
)
def test_joining_late(war, fields, first, newcomer):
    plays = strike("a", 20), strike("b", 24, **fields), strike("c", 15, late=True)
    lost, _ = fight(war, "a c|b", *plays)
    assert lost == {"a": first, "b": 20 // 2 + (20 // 2 + 15), "c": newcomer}


def test_among_three_sides_a_blow_from_aside_counts_half_again(war):
    plays = [
        strike("a", 20, shares={"b": 3, "c": 1}),
        strike("b", 10, target="a"),
        strike("c", 7, target="b"),
    ]
    lost, _ = fight(war, "a|b|c", *plays)
    assert lost == {"a": 10, "b": 15 + 11, "c": 8}  # 7 * 1.5 and 5 * 1.5, rounded up


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ({"phantasm": "wave"}, {"b": 20 + FULL, "c": FULL}),
        ({"phantasm": "wave", "spare": ["c"]}, {"b": 20 + FULL, "c": FULL // 2}),
        ({"phantasm": "spear"}, {"b": FULL, "c": 20 // 2}),
    ],
)
def test_phantasms_among_three_sides(war, fields, expected):
    plays = strike("a", 20, target="b", **fields), strike("b", target="a"), strike("c", target="a")
    assert fight(war, "a|b|c", *plays)[0] == expected


@pytest.mark.parametrize(("total", "winner"), [(10, "a"), (100, "b")])
def test_a_battle_in_which_someone_falls_is_accepted(war, total, winner):
    assert fight(war, "a|b", strike("a", 90), strike("b", total))[1] == winner
    assert war["b"]["status"] == "fallen"


def test_rolls_are_made_once_and_stored(war):
    war.give("a", merit=1)
    played = play(war, "a|b", strike("a", dice=20, luck=True), strike("b", rolls=[6, 5]))
    made, stated = played.close({}).evidence["turns"][0]["plays"]
    assert (len(made["rolls"]), len(made["luck_rolls"]), stated["rolls"]) == (20, 3, [6, 5])
    assert set(made["rolls"]) <= {1, 2, 3, 4, 5, 6}
    again = PlayedBattle(war.journal.present.rules, played.lineup, played.opened_at, played.turns)
    for each in (played, again):
        assert to_builtins(each.calculator.battle.balances())["b"]["hp"] == 80 - sum(
            made["rolls"] + made["luck_rolls"]
        )


def test_the_most_dice_can_be_read_back(war):
    assert fight(war, "a|b", strike("a", dice=100))[1] == "a"


@pytest.mark.parametrize(
    ("fields", "pointer"),
    [
        ({"dice": 2, "rolls": [1]}, "rolls"),
        ({"rolls": [7]}, "rolls"),
        ({"luck": True}, "luck"),
        ({"master_strike": "combat"}, "master_strike"),
        ({"target": "c"}, "target"),
        ({"shares": {"c": 1}}, "shares"),
    ],
)
def test_a_bad_strike_is_refused_with_its_rule(war, fields, pointer):
    with pytest.raises(RefusedError) as caught:
        play(war, "a|b", strike("a", 5, **fields))
    (refusal,) = caught.value.refusals
    assert refusal.rule and refusal.pointer == f"/plays/0/{pointer}"


def spell(kind, *more):
    return {"actor": "ma", "spells": [kind, *more]}


AIMED = (strike("b", target="a"), strike("c", target="a"))


@pytest.mark.parametrize(
    ("sides", "plays", "code"),
    [
        ("a|b|c", [strike("a", 9, target="b", late=True), *AIMED], "late_among_many"),
        ("a|b", [strike("a", 9, late=True)], "nobody_came_first"),
        ("a|b", [strike("a", 9), spell("max_damage")], "no_dice_to_maximize"),
        ("a|b", [strike("a", dice=1), spell("max_damage", "max_damage")], "cast_twice"),
        ("a|b c", [strike("a", 9, shares={"b": 1})], "shares_between_two"),
        ("a|b|c", [strike("a", 9, shares={"b": 0}), *AIMED], "no_share"),
        (
            "a|b|c",
            [strike("a", 9, target="b", phantasm="spear", shares={"b": 1}), *AIMED],
            "share_of_the_target",
        ),
        ("a|b c", [strike("a", phantasm="spear", target="b", spare=["c"])], "spares_in_vain"),
        ("a|b", [strike("a", 9, spare=["b"])], "goes_only_with"),
        ("a|b", [strike("a", 9, phantasm_damage=0)], "goes_only_with"),
        ("a|b", [strike("a", 9, luck_rolls=[1, 2, 3])], "goes_only_with"),
        ("a|b|c", [strike("a", 9), *AIMED], "needs_a_target"),
        ("a|b|c", [strike("a", 9, target="b")], "needs_a_target"),  # whom does b face?
        ("a|b c", [strike("a", phantasm="spear")], "needs_a_target"),
        ("a|b c", [strike("a", master_strike="magic")], "needs_a_target"),
    ],
)
def test_what_would_be_ignored_or_guessed_is_refused(war, sides, plays, code):
    with pytest.raises(RefusedError) as caught:
        play(war, sides, *plays)
    assert Words().refusal(refusal := caught.value.refusals[0]) and refusal.code == code


def test_a_stored_battle_with_such_a_play_still_opens(war):
    opening = {"region": "bridge", "sides": [side(text) for text in "abc"]}
    lineup = PlayedBattle.open(now := war.journal.present, opening).lineup
    turn = {"plays": [strike("a", 9, late=True), spell("max_damage")]}
    log = PlayedBattle(now.rules, lineup, now.seq, [turn]).calculator.log(Words())
    assert log.fighters["b"].hp == 80 - 14  # 9 * 1.5, since b faces c, who came first


def test_a_target_may_be_left_out_only_while_it_makes_no_difference(war):
    (move,) = play(war, "a|b c", strike("a", 8)).calculator.log(Words()).log[0].moves
    assert "No target was named" in move.text
    war.give_intel("a", "c", general=1)
    with pytest.raises(RefusedError, match="needs_a_target"):
        play(war, "a|b c", strike("a", 8))


def test_nothing_is_paid_for_a_strike_of_0_or_for_undoing_no_cards():
    sheets = [
        master("ma", stats={"combat": 0}),
        servant("a", master="ma", skills={"disengage": "C"}),
    ]
    scene = {"type": "start_scene", "phase": "night"}
    war = War(
        {"type": "add_region", "id": "bridge"}, *sheets, servant("b"), scene, rules="grail-dice"
    )
    with pytest.raises(RefusedError, match="strike_deals_nothing"):
        play(war, "a|b", strike("a", master_strike="combat"))
    played = play(war, "a|b", strike("a", 5))
    closing = {"skill_uses": [{"actor": "a", "skill": "disengage"}]}
    with pytest.raises(RefusedError, match="no_cards_to_undo"):
        played.calculator.vet(read(closing, played.system.closing_type))
    with pytest.raises(RefusedError, match="joins_in_the_turn"):
        played.join(war.journal.present, {"front": ["ma"]})


def test_each_die_is_shown_to_its_own_team(war):
    war.give("a", merit=1)
    calculator = play(
        war, "a|b", strike("a", rolls=[6, 2], luck=True, luck_rolls=[1, 2, 3])
    ).calculator
    own, other = (calculator.log(Words(), {key}).log[0].moves[0] for key in ("ma", "b"))
    assert (own.rolls, own.luck_rolls) == ((6, 2), (1, 2, 3))
    assert "6, 2 = 8" in own.text
    assert (other.rolls, other.luck_rolls, other.text) == ((), (), "a: roll → b")


def test_the_log_says_that_a_phantasm_is_not_multiplied(war):
    plays = (
        strike("a", target="b", phantasm="wave"),
        strike("b", target="a"),
        strike("c", target="b"),
    )
    hits = play(war, "a|b|c", *plays).calculator.log(Words()).log[0].hits
    said = {h.to: (h.damage, "not multiplied" in h.text) for h in hits if h.cause == "phantasm"}
    assert said == {"b": ({"hp": FULL}, False), "c": ({"hp": FULL}, True)}


def test_a_retreat_may_follow_the_dice(war):
    played = play(war, "a|b", strike("b", 100))
    played.play(read({"plays": [spell("retreat")]}, played.system.turn_type), Random(1))
    assert war.do(plain(played.close({}))).told("retreated")

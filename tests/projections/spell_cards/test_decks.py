import pytest
from msgspec import to_builtins

from domain.input.reading import Loose
from domain.wording import Words
from projections.games import resolve_rules
from replays.queries.sheets import check
from tests.support.driver import War

LAST_SPELLS = {"extends": "gensou-engi", "last_spell": {"enabled": True}}
PRICES = {
    ("normal", "通常"): (3, 3, 3, 3),
    ("bug", "バグ"): (2, 3, 3, 5),
    ("fractal", "フラクタル"): (6, 3, 3, 1),
    ("focus", "一点集中"): (1, 4, 4, 4),
    ("familiar", "使役"): (5, 2, 2, 4),
    ("physical", "身体能力向上"): (3, 1, 5, 5),
    ("restriction", "行動制限"): (3, 3, 5, 3),
    ("theater", "演劇"): (5, 5, 4, 2),
}


def card(kind="normal", name="a", **traits):
    turns = {"turns": 1} if kind == "survival" else {}
    return {"name": name, "type": kind, "beauty": 1, **turns, **traits}


def deck(count, kind="normal"):
    return [card(kind, f"card {n}") for n in range(count)]


def sheet(*cards, stats=(8, 8, 7, 7), **fields):
    stats = dict(zip(("hit", "evade", "fate", "spirit"), stats, strict=True))
    return {"type": "add_duelist", "id": "akari", "stats": stats, "cards": list(cards), **fields}


def bill(*cards, rules="gensou-engi", kind=dict, **fields):
    return to_builtins(check(kind(sheet(*cards, **fields)), resolve_rules(rules), Words()))


def faults(*cards, **fields):
    return [fault["code"] for fault in bill(*cards, **fields)["faults"]]


def codes(war, action, **fields):
    return [refusal.code for refusal in war.refusals(action, actor="akari", **fields)]


@pytest.mark.parametrize(("names", "prices"), PRICES.items())
def test_each_type_has_its_prices_in_english_and_japanese(names, prices):
    for kind in names:
        lines = bill(card(kind, hit=2, evade=3, hp=5, beauty=7))["bill"]
        assert [line["points"] for line in lines] == [
            amount * price for amount, price in zip((2, 3, 5, 7), prices, strict=True)
        ]


@pytest.mark.parametrize(
    ("written", "cost"),
    [
        (card(hit=20), 60 + 3),
        (card("restriction", hit_penalty=4, evade_penalty=2), 32 + 3),
        (card("restriction", hit_penalty=2, evade_penalty=4), 32 + 3),
        (card("restriction", hit_penalty=4), 4 * 6 + 3),
        (card("physical", initiative=2), 2 * 50 + 5),
        (card("耐久", hit=3, beauty=5, turns=2), 3 * 6 + 5 * 4 + 2 * 100),
    ],
)
def test_the_sources_examples_and_the_extras(written, cost):
    assert bill(written)["costs"] == {"a": cost}


def test_each_card_by_itself_may_cost_the_maximum_sp():
    assert faults(*(card(name=name, hit=30, hp=19) for name in "abc")) == []  # 3 * 50
    assert faults(card("fractal", hit=25)) == ["card_too_dear"]  # 6 * 25 + 1


@pytest.mark.parametrize(
    ("kind", "limit", "at_limit", "above"),
    [
        ("normal", 350, {"hit": 115}, {"hit": 116}),  # 348 and 351: all are multiples of 3
        ("bug", 250, {"hit": 121, "hp": 1}, {"hit": 123}),  # 242 + 3 + 5; 246 + 5
        ("fractal", 300, {"beauty": 300}, {"beauty": 301}),
        ("focus", 300, {"hit": 296}, {"hit": 297}),  # + 4
        ("familiar", 400, {"hp": 198}, {"hp": 196, "hit": 1}),  # 396 + 4; 392 + 5 + 4
        ("physical", 500, {"evade": 495}, {"evade": 496}),  # + 5
        ("restriction", 500, {"hit": 164, "hp": 1}, {"hit": 166}),  # 492 + 5 + 3; 498 + 3
    ],
)
def test_a_type_has_an_sp_limit(kind, limit, at_limit, above):
    strong = {"max_sp": 900, "stats": (200,) * 4}
    assert faults(card(kind, **at_limit), **strong) == []
    answer = bill(card(kind, **above), **strong)
    assert answer["budgets"]["a"] == {"spent": limit + 1, "limit": limit}
    assert [fault["rule"] for fault in answer["faults"]] == [f"types.{kind}"]


@pytest.mark.parametrize("kind", ["theater", "survival"])
def test_two_types_have_no_limit_of_their_own(kind):
    assert bill(card(kind), max_sp=9000)["budgets"]["a"]["limit"] == 9000


@pytest.mark.parametrize(("sp", "count"), [(100, 1), (120, 2), (140, 3), (160, 4), (300, 11)])
def test_the_deck_grows_with_sp(sp, count):
    assert faults(*deck(count), max_sp=sp) == []
    assert faults(*deck(count), max_sp=sp - 1) == ["deck_too_large"]


@pytest.mark.parametrize(
    ("kind", "count", "sp"),
    [
        *[(kind, 2, 200) for kind in ("focus", "physical")],
        *[(kind, 3, 200 + 100) for kind in ("focus", "physical")],
        ("familiar", 2, 150),
        ("familiar", 3, 150 + 30),
        ("restriction", 2, 150),
        ("restriction", 3, 150 + 50),
        ("survival", 1, 200),
        ("survival", 2, 200 + 200),
    ],
)
def test_the_cards_of_a_type_grow_with_sp(kind, count, sp):
    assert faults(*deck(count, kind), max_sp=sp, npc=True) == []
    assert faults(*deck(count - 1, kind), max_sp=sp - 1, npc=True) == []
    assert faults(*deck(count, kind), max_sp=sp - 1, npc=True) == ["too_many_of_type"]


@pytest.mark.parametrize("kind", ["normal", "bug", "fractal", "theater"])
def test_other_types_may_fill_the_deck(kind):
    assert faults(*deck(3, kind)) == []


@pytest.mark.parametrize(
    ("kind", "field", "legal", "illegal"),
    [
        *[("normal", trait, 30, 31) for trait in ("hit", "evade", "hp", "beauty")],
        ("normal", "beauty", 1, 0),
        ("physical", "initiative", 3, 4),
        ("restriction", "hit_penalty", 20, 21),
        ("restriction", "evade_penalty", 20, 21),
        ("survival", "turns", 1, 0),
        ("survival", "turns", 4, 5),
        ("survival", "hp", 0, 1),
        ("survival", "evade", 0, 1),
        ("normal", "initiative", 0, 1),
    ],
)
def test_traits_and_extras_have_ranges(kind, field, legal, illegal):
    assert faults(card(kind, **{field: legal}), max_sp=600, npc=True) == []
    assert faults(card(kind, **{field: illegal}), max_sp=600, npc=True) == [
        "trait_out_of_range" if legal else "not_of_type"
    ]


def test_a_player_needs_the_gms_leave_for_a_survival_card():
    assert faults(card("survival"), max_sp=200) == ["survival_for_npcs"]
    assert faults(card("survival"), max_sp=200, waive=["extras.survival_for_npcs"]) == []


def test_stats_have_a_total_and_a_ratio():
    assert faults(stats=(10, 10, 8, 2)) == faults(stats=(8, 8, 8, 7), npc=True) == []
    assert faults(stats=(11, 9, 8, 2)) == ["stats_uneven"]
    assert [f["rule"] for f in bill(stats=(8, 8, 8, 7))["faults"]] == ["duelists.stat_total"]


@pytest.mark.parametrize(("npc", "limit"), [(False, 150 + 50), (True, 150 + 100)])
def test_a_last_spell_may_cost_more(npc, limit):
    def last(cost):
        return card("focus", hit=cost - 4 * 45, hp=30, beauty=15, last_spell=True)

    owner = {"rules": LAST_SPELLS, "npc": npc, "stats": (20,) * 4 if npc else (8, 8, 7, 7)}
    assert faults(last(limit), **owner) == []
    assert faults(last(limit + 1), **owner) == ["card_too_dear"]


def test_one_last_spell_is_outside_the_counts_but_within_its_types_limit():
    last = card("focus", "last", last_spell=True)
    assert faults(*deck(2), card("focus"), last, rules=LAST_SPELLS) == []
    assert faults(last) == ["last_spells_off"]
    assert faults(last, last | {"name": "b"}, rules=LAST_SPELLS) == ["one_last_spell"]
    assert bill(last, max_sp=280, rules=LAST_SPELLS)["budgets"]["last"]["limit"] == 300


def test_every_fault_is_listed_at_once():
    cards = [card(hit=30, hp=21), card(name="b", beauty=0), *deck(2, "focus")]
    expected = ["card_too_dear", "trait_out_of_range", "deck_too_large", "too_many_of_type"]
    assert faults(*cards) == expected
    assert "90 + 63 + 3 = 156" in bill(*cards)["faults"][0]["message"]
    assert [r.code for r in War(rules="gensou-engi").refusals(sheet(*cards))] == expected


@pytest.mark.parametrize("name", ["ＱＥＤ「４９５年の波紋」", " Ａ　b  ｶ "])
def test_a_file_has_full_width_numbers_and_names_are_kept(name):
    assert bill(card("通常", name, hit="２０"), kind=Loose)["costs"] == {name: 60 + 3}
    assert (
        War(sheet(card(name=name)), rules="gensou-engi").sheet("akari")["cards"][0]["name"] == name
    )


def test_a_card_is_strengthened_within_the_limits():
    war = War(sheet(card(hit=20)), rules="gensou-engi")
    for changed in (card(hit=19, hp=9), card("bug", hit=20)):
        assert codes(war, "strengthen_card", card=changed) == ["not_a_strengthening"]
    assert codes(war, "strengthen_card", card=card(hit=30, hp=20)) == ["card_too_dear"]
    assert codes(war, "strengthen_card", card=card(name="b")) == ["unknown_card"]
    war.do("strengthen_card", actor="akari", card=card(hit=30, hp=19))
    assert [each["cost"] for each in war.sheet("akari")["cards"]] == [3 * (30 + 19 + 1)]


def test_rebuilding_is_between_sessions_and_but_for_a_last_spell_by_leave():
    war = War(sheet(card(), card(name="z", last_spell=True)), rules=LAST_SPELLS)
    change = {"replaces": "a", "card": card("bug", "b")}
    assert codes(war, "rebuild_card", **change) == ["needs_leave"]
    war.do("start_scene")
    assert codes(war, "rebuild_card", leave=True, **change) == ["only_between_sessions"]
    war.do("end_session", success=False)
    war.do("rebuild_card", actor="akari", leave=True, **change)
    war.do("rebuild_card", actor="akari", replaces="z", card=card("bug", "y", last_spell=True))
    assert [each["name"] for each in war.sheet("akari")["cards"]] == ["b", "y"]


def test_a_session_makes_room_for_a_card_and_raises_stats():
    war = War(sheet(*deck(3), stats=(10, 10, 8, 2)), rules="gensou-engi")
    assert codes(war, "add_card", card=card()) == ["deck_too_large"]
    war.do("start_scene")
    war.do("end_session", success=True)
    assert codes(war, "raise_stat", stat="hit") == ["stats_uneven"]
    assert codes(war, "raise_stat", stat="spirit", points=4) == ["not_enough"]
    war.do("raise_stat", actor="akari", stat="spirit", points=3)
    assert codes(war, "add_card", card=card(name="card 0")) == ["id_taken"]
    war.do("add_card", actor="akari", card=card(hit=30 + 3, hp=19))  # 159 of 160 SP
    assert (war["akari"]["hp"], war["akari"]["stat_points"]) == (30 + 3, 0)

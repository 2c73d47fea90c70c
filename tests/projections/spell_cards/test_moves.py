"""Duels by moves. Everyone has 8 hit, 8 evade, 8 fate and 6 spirit, and so 30 HP."""

from random import Random

import pytest

from domain.input.reading import read
from domain.refusals import LedgerError
from domain.wording import LANGUAGES, Words
from replays.journal.drafts import Draft
from replays.queries.publications import published
from replays.scenes import moves, play_views
from replays.scenes.open_table import OpenTable
from tests.projections.spell_cards.test_duels import RULES, STATS, card
from tests.support.driver import STAMP, War

PLAIN = card(hp=10, beauty=9)
NET = card("restriction", "net", hp=10, evade_penalty=3)
HIGH, LOW = (6, 6), (1, 1)


class Loaded(Random):
    """Shows the given faces, and then fair ones."""

    faces = iter(())

    def randint(self, low, high):
        return next(self.faces, None) or super().randint(low, high)


class Lake(War):
    """`a` and `b` are players' duelists on a side each, and any `npc` is on a third."""

    def __init__(self, a=(PLAIN,), b=(PLAIN,), npc=None, rules=RULES, **terms):
        self.decks = {"a": a, "b": b} | ({} if npc is None else {"npc": npc})
        sheets = [
            {"type": "add_duelist", "id": key, "npc": key == "npc", "max_sp": 400}
            | {"stats": STATS, "cards": list(cards)}
            for key, cards in self.decks.items()
        ]
        super().__init__(*sheets, {"type": "start_scene"}, rules=rules)
        self.dice = Loaded(1)
        self.gm("set_duel_terms", **{"damage": 10, "publish_moves": True} | terms)

    def started(self):
        self.gm("start_duel", sides=[{"duelists": [key]} for key in self.decks])
        return self

    def at_first_turn(self):
        """The turn order is that of the decks."""
        self.started()
        for n, (key, cards) in enumerate(self.decks.items()):
            self.move("declare_cards", key, count=len(cards))
            self.move("roll_order", key, dice=(6 - n, 6))
        return self

    @property
    def table(self):
        return OpenTable.of(self.journal, published(self.journal), self.journal.present)

    def send(self, body, dice, by_gm):
        self.dice.faces = iter(dice)
        table, draft = self.table, Draft(self.journal, STAMP, lambda seq: self.dice)
        moves.make(table, draft, read(body, moves.move_type(table.live)), by_gm=by_gm)
        moves.publish(table, draft)
        draft.commit()

    def move(self, kind, actor, dice=(), **fields):
        self.send({"type": kind, "actor": actor, **fields}, dice, by_gm=False)

    def gm(self, kind, dice=(), **fields):
        self.send({"type": kind, **fields}, dice, by_gm=True)

    def strike(self, actor, target, attack=HIGH, evasion=LOW, **fields):
        self.move("attack", actor, attack, targets=[target], **fields)
        self.move("settle", actor, evasion)
        self.move("settle", target)

    def view(self, *characters):
        return play_views.of_player(self.table, characters, "", Words()).as_json()

    def gm_view(self):
        return play_views.of_gm(self.table, self.journal.present, "", Words()).as_json()

    def awaits(self):
        view = self.view()
        return view["stage"], *view["awaited"], *["GM"] * view["awaits_gm"]

    def offers(self, who):
        options = (o for o in self.view(who)["options"] if not o.get("feint"))
        return {o.pop("type"): o for o in options if o.pop("actor") == who}

    def has(self, who, account):
        return self.state["characters"][who][account]

    def recorded(self, kind):
        return [r.action for r in self.journal.records[1:] if r.action.type == kind]

    def warnings(self):
        return [warning["code"] for warning in self.gm_view()["warnings"]]


def fault(make, *arguments, **fields):
    with pytest.raises(LedgerError) as caught:
        make(*arguments, **fields)
    refusal = caught.value.refusals[0]
    assert all(Words(language).refusal(refusal) for language in LANGUAGES)
    return refusal


def code(make, *arguments, **fields):
    return fault(make, *arguments, **fields).code


def test_each_declares_and_rolls_once_and_the_first_turn_follows():
    lake = Lake().started()
    assert lake.awaits() == ("opening", "a", "b")
    assert code(lake.move, "roll_order", "a") == "other_move_awaited"
    lake.move("declare_cards", "a", count=1)
    assert code(lake.move, "declare_cards", "a", count=0) == "other_move_awaited"
    assert lake.offers("a") == {"roll_order": {"price": 3, "most": 5 // 3}}
    assert code(lake.move, "roll_order", "a", boost=2) == "not_enough"
    lake.move("roll_order", "a", (3, 3), boost=1)
    assert code(lake.move, "roll_order", "a") == "not_awaited"
    lake.move("declare_cards", "b", count=1)
    lake.move("roll_order", "b", (3, 3))
    assert lake.awaits() == ("turn", "a") and lake.has("a", "tokens") == 5 - 3


@pytest.mark.parametrize("field", ["roll", "second_roll", "damage", "waive", "note", "leave"])
def test_no_move_has_a_field_for_dice_or_for_the_gm(field):
    lake = Lake()
    assert all(field not in kind.__struct_fields__ for kind in lake.table.live.moves)
    assert code(lake.move, "reroll", "a", **{field: 1}) == "unknown_field"


def test_an_attack_is_an_exchange_that_ends_in_one_action():
    lake = Lake().at_first_turn()
    lake.move("activate_card", "a", card="a")
    lake.move("attack", "a", (1, 2), targets=["b"])
    assert lake.awaits() == ("check", "a")
    assert lake.offers("a") == {"reroll": {"price": 5}, "settle": {"price": 1, "most": 5 + 3}}
    assert code(lake.move, "settle", "b") == "not_awaited"
    lake.move("reroll", "a", (4, 5))
    assert lake.offers("a") == {"settle": {"price": 1, "most": 3}}
    assert fault(lake.move, "settle", "a", boost=4).params["needs"] == 5 + 4
    lake.move("settle", "a", (3, 4), boost=2)
    assert lake.view("b")["board"]["attack"]["checks"] == {
        "a": {"roll": (1, 2), "second_roll": (4, 5), "settled": True},
        "b": {"roll": (3, 4), "settled": False, "against": 8 + 9 + 2, "total": 8 + 7},
    }
    lake.move("settle", "b", boost=3)
    (attack,) = lake.recorded("attack")
    assert (attack.roll, attack.second_roll, attack.boost) == ((1, 2), (4, 5), 2)
    assert (lake.has("a", "tokens"), lake.has("b", "tokens"), lake.has("b", "hp")) == (1, 2, 20)
    assert lake.awaits() == ("turn", "b")


def test_dice_that_were_seen_cannot_be_had_again():
    lake = Lake().at_first_turn()
    lake.adjust("a", "tokens", 20)
    lake.do("publish")
    lake.move("attack", "a", LOW, targets=["b"])
    for kind, fields in (("attack", {"targets": ["b"]}), ("pass", {}), ("go_on", {})):
        assert code(lake.move, kind, "a", **fields) == "other_move_awaited"
    too_much = fault(lake.move, "settle", "a", boost=7)
    assert (too_much.code, too_much.pointer, too_much.params["high"]) == (
        "out_of_range",
        "/boost",
        6,
    )
    lake.move("reroll", "a", (1, 2))
    assert code(lake.move, "reroll", "a") == "rerolled_already"
    assert [each.roll for each in lake.recorded("roll_check")] == [LOW, (1, 2)]


def test_a_spirit_strike_is_sold_only_where_it_cancels_something():
    lake = Lake(a=[NET]).at_first_turn()
    lake.move("activate_card", "a", card="net")
    lake.move("attack", "a", (3, 3), targets=["b"])
    assert "spirit_strike_price" not in lake.offers("a")["settle"]
    assert code(lake.move, "settle", "a", spirit_strike=True) == "no_effect"
    lake.move("settle", "a", (3, 3))
    assert lake.offers("b")["settle"]["spirit_strike_price"] == 5
    lake.move("settle", "b", spirit_strike=True)
    assert (lake.has("b", "hp"), lake.has("b", "tokens")) == (30, 0)


def test_targets_answer_in_any_order_and_a_focus_card_halves_for_the_second():
    lake = Lake(a=[card("focus", hit=21, hp=5)], npc=[]).at_first_turn()
    lake.move("activate_card", "a", card="a")
    assert fault(lake.move, "attack", "a", targets=["b", "b"]).pointer == "/targets/1"
    lake.move("attack", "a", (3, 3), targets=["npc", "b"])
    lake.move("settle", "a", (*HIGH, 4, 5))
    checks = lake.view()["board"]["attack"]["checks"]
    assert (checks["npc"]["against"], checks["b"]["against"]) == (35, 17)
    lake.move("settle", "b")
    assert lake.awaits() == ("check", "npc")
    lake.gm("settle", actor="npc")
    assert (lake.has("npc", "hp"), lake.has("b", "hp")) == (20, 30)


def test_the_terms_say_what_each_duelist_deals():
    lake = Lake(damage_by={"b": 25}, evade_penalty=2).at_first_turn()
    assert lake.offers("a")["attack"] == {"targets": ["b"], "damage": 10}
    terms = [lake.view(key)["board"]["terms"].get("damage_by") for key in "ab"]
    assert terms == [None, {"b": 25}]
    lake.strike("a", "b", feint=True)
    lake.strike("b", "a")
    lake.strike("a", "b", (3, 3), (3, 4))  # 14 against 15 − 2
    assert (lake.has("a", "hp"), lake.has("b", "hp")) == (5, 20)


def test_without_terms_the_gm_is_asked_about_hits_alone():
    lake = Lake(damage=None).at_first_turn()
    lake.strike("a", "b", LOW, HIGH)
    lake.strike("b", "a")
    assert lake.awaits() == ("damage", "GM") and lake.offers("b") == {}
    assert code(lake.gm, "state_damage") == "missing_field"
    assert code(lake.gm, "state_damage", hit_penalty=1) == "feint_or_damage"
    assert code(lake.gm, "state_damage", target="b", damage=1) == "choose_one"
    lake.gm("state_damage", damage=7)
    assert (lake.has("a", "hp"), lake.awaits()) == (23, ("turn", "a"))


def test_the_gm_confirms_or_overrides():
    lake = Lake(confirm_hits=True).at_first_turn()
    lake.strike("a", "b")
    lake.gm("state_damage")
    lake.move("attack", "b", HIGH, targets=["a"])
    lake.gm("state_damage", damage=3)
    lake.move("settle", "b", LOW)
    lake.move("settle", "a")
    assert (lake.has("b", "hp"), lake.has("a", "hp")) == (20, 27)


def test_the_gm_calls_an_attack_off_or_lets_an_absent_players_dice_stand():
    lake = Lake().at_first_turn()
    assert code(lake.gm, "call_off_attack") == "no_open_attack"
    lake.move("attack", "a", targets=["b"])
    lake.move("reroll", "a")
    assert lake.refused("settle_check", actor="b").code == "no_open_check"
    lake.gm("call_off_attack")
    assert (lake.awaits(), lake.has("a", "tokens")) == (("turn", "a"), 5)
    lake.move("attack", "a", HIGH, targets=["b"])
    lake.move("settle", "a", LOW)
    lake.gm("set_duel_terms", damage=10, as_rolled=["b"])
    assert (lake.awaits(), lake.has("b", "hp")) == (("turn", "b"), 20)


def test_a_last_barrier_is_awaited_and_the_duel_ends_by_itself():
    lake = Lake(damage=30).at_first_turn()
    lake.strike("a", "b")
    assert lake.awaits() == ("last_barrier", "b")
    assert lake.offers("b") == {
        "activate_card": {"price": 5, "cards": ["a"], "last_barrier": True},
        "pass": {},
    }
    lake.move("activate_card", "b", card="a", last_barrier=True)
    lake.strike("b", "a")
    lake.move("pass", "a")
    view = lake.view()
    assert view["stage"] is None and view["events"][-1]["notices"][0]["winners"] == ["b"]
    assert code(lake.move, "pass", "a") == "no_duel"


def test_an_npc_that_wins_after_conceding_is_left_to_the_gm():
    lake = Lake(a=[], b=[], npc=[card(hp=5, last_spell=True)], damage=30).at_first_turn()
    lake.strike("a", "b")
    lake.gm("activate_card", actor="npc", card="a")
    lake.strike("npc", "a")
    assert lake.awaits() == ("result", "GM")


def test_order_is_rolled_each_round_if_the_terms_say_so():
    lake = Lake(b=[card("physical", hp=5, initiative=2)], order_each_round=True).at_first_turn()
    lake.move("pass", "a")
    lake.move("activate_card", "b", card="a")
    lake.move("pass", "b")
    assert lake.awaits() == ("opening", "a", "b")
    lake.move("roll_order", "a", (3, 4))
    lake.move("roll_order", "b", (3, 3))
    assert lake.awaits() == ("turn", "b")


def test_players_take_up_a_duel_from_the_gms_own_entries():
    lake = Lake().at_first_turn()
    lake.move("attack", "a", targets=["b"])
    lake.do("attack", actor="a", targets=[{"target": "b"}])
    lake.do("publish")
    assert lake.offers("b") == {"go_on": {}}
    lake.move("go_on", "b")
    assert lake.awaits() == ("turn", "b")


def test_an_attack_on_someone_who_retires_is_called_off():
    lake = Lake(npc=[]).at_first_turn()
    lake.move("attack", "a", targets=["b"])
    lake.do("retire", character="b", reason="Moved away")
    lake.do("publish")
    lake.move("go_on", "a")
    assert lake.offers("a")["attack"]["targets"] == ["npc"]


def test_decks_grow_by_moves_and_are_rebuilt_only_with_leave():
    lake = Lake()
    lake.move("add_card", "a", card=NET)
    lake.move("strengthen_card", "a", card=NET | {"hit": 5})
    assert code(lake.move, "raise_stat", "a", stat="hit") == "only_between_sessions"
    lake.do("end_session", success=True)
    lake.do("publish")
    assert lake.offers("a").keys() == {"add_card", "strengthen_card", "raise_stat"}
    lake.move("raise_stat", "a", stat="hit", points=3)
    assert (
        code(lake.move, "rebuild_card", "a", replaces="net", card=card(name="z")) == "needs_leave"
    )
    lake.gm("set_duel_terms", may_rebuild=True)
    lake.move("rebuild_card", "a", replaces="net", card=card(name="z"))
    own = lake.view("a")["characters"]["a"]
    assert ([each["name"] for each in own["cards"]], own["stats"]["hit"]) == (["a", "z"], 11)


def test_a_player_hands_in_only_so_many_changes():
    lake = Lake()
    for _ in range(moves.MAX_SHEET_CHANGES):
        lake.move("strengthen_card", "a", card=PLAIN)
    assert code(lake.move, "strengthen_card", "a", card=PLAIN) == "too_many_changes"
    lake.move("strengthen_card", "b", card=PLAIN)


# What the GM has recorded and not published.


def test_a_move_publishes_only_what_holds_nothing_but_moves():
    lake = Lake().at_first_turn()
    assert lake.journal.publications[-1] == (before := lake.journal.present.seq)
    lake.do("disclose", to=["a"], text="Not yet")
    lake.strike("a", "b")
    assert lake.journal.publications[-1] == before and lake.warnings() == ["played_as_published"]
    assert lake.view("b")["characters"]["b"]["hp"] == 20
    assert not Lake(publish_moves=False).at_first_turn().recorded("publish")


def test_a_player_may_spend_the_tokens_that_it_knows_of():
    lake = Lake().at_first_turn()
    lake.adjust("a", "tokens", -5)
    lake.move("attack", "a", targets=["b"])
    lake.move("settle", "a", boost=5)
    lake.move("settle", "b")
    assert lake.view("a")["characters"]["a"]["tokens"] == 0 and lake.has("a", "tokens") == -5
    assert lake.warnings() == ["played_as_published", "move_waived"]


def test_play_waits_while_players_know_another_course_than_the_true_one():
    lake = Lake().at_first_turn()
    lake.move("activate_card", "a", card="a")
    seen = lake.view("a")
    lake.do("void", target=lake.journal.present.seq - 1, reason="The wrong card")
    assert lake.view("a") == seen and lake.warnings() == ["publish_first"]
    assert code(lake.move, "pass", "a") == "waits_for_gm"
    assert code(lake.gm, "pass", actor="a") == "publish_first"
    lake.do("publish")
    assert lake.offers("a")["activate_card"] == {"cards": ["a"]}


def test_the_gm_is_told_to_publish_what_a_move_needs():
    lake = Lake()
    lake.do("add_duelist", id="boss", npc=True, stats=STATS)
    sides = [{"duelists": ["a"]}, {"duelists": ["boss"]}]
    assert code(lake.gm, "start_duel", sides=sides) == "publish_first"
    assert code(lake.gm, "start_duel", sides=[sides[0], {"duelists": ["bos"]}]) == "unknown_id"
    lake.do("strengthen_card", actor="a", card=PLAIN | {"hit": 9})
    assert code(lake.at_first_turn().gm, "activate_card", actor="a", card="a") == "publish_first"


def with_house(**rules):
    return RULES | {"marks": {"stunned": {}}, "house": rules}


def test_a_house_rules_price_is_offered_and_asked():
    double = {"on": "attack", "change": {"account": "tokens", "to": "amount * 2"}}
    lake = Lake(rules=with_house(double=double)).at_first_turn()
    lake.move("attack", "a", targets=["b"])
    assert lake.offers("a") == {"settle": {"price": 2, "most": 2}}


def test_a_house_ban_refuses_a_move_and_holds_up_a_step():
    ban = {"when": '"stunned" in who.marks', "forbid": True, "text": "Stunned"}
    lake = Lake(rules=with_house(x=ban | {"on": ["attack", "take_turn"]})).at_first_turn()
    for key in "ab":
        lake.do("mark", character=key, mark="stunned")
    lake.do("publish")
    assert code(lake.move, "attack", "a", targets=["b"]) == "house_rule"
    lake.move("pass", "a")
    assert (lake.awaits(), lake.warnings()) == (("step", "GM"), ["house_rule"])
    assert code(lake.move, "go_on", "a") == "waits_for_gm"


def chosen(option, pick):
    """A move from what an option offers."""
    kind = option["type"]
    move = {"type": kind, "actor": option["actor"]}
    move |= {key: True for key in ("feint", "last_barrier") if option.get(key)}
    if kind == "declare_cards":
        return move | {"count": option["most"]}
    if kind == "activate_card":
        return move | {"card": pick.choice(option["cards"])}
    if kind == "attack":
        return move | {"targets": option["targets"][pick.randrange(len(option["targets"])) :]}
    if "spirit_strike_price" in option and pick.random() < 0.5:
        return move | {"spirit_strike": True}
    return move | ({"boost": pick.choice([0, option["most"]])} if "most" in option else {})


@pytest.mark.parametrize("seed", range(3))
def test_twin_duels_by_what_is_offered_end_and_look_alike(seed):
    """The second has other secrets: b's unplayed card, and whatever the GM does not publish."""
    deck = [PLAIN, NET, card("focus", "beam", hit=9), card("physical", "dash", hp=4, initiative=1)]
    terms = {"damage": 15, "hit_penalty": 1, "order_each_round": bool(seed % 2)}
    decks = {"a": deck, "npc": [card("survival", "wall", turns=1), PLAIN]}
    twins = [Lake(**decks, b=[PLAIN, card(name=name, hp=3)], **terms).started() for name in "xy"]
    twins[1].adjust("a", "tokens", -4)
    twins[1].adjust("npc", "tokens", 9)
    twins[1].do("add_duelist", id="boss", npc=True, stats=STATS)
    pick, one = Random(seed), twins[0]
    while awaited := one.view()["awaited"]:
        options = one.view(pick.choice(awaited))["options"]
        move = chosen(pick.choice(options), pick)
        if move.get("card") == "x":
            continue
        if move == {"type": "declare_cards", "actor": "b", "count": 2}:
            move["count"] = 1
        dice = pick.choices(range(1, 7), k=4)
        for lake in twins:
            lake.send(move, dice, by_gm=False)
        assert one.view("a") == twins[1].view("a")
    assert one.awaits() == (None,) and len(one.recorded("end_duel")) == 1


def test_an_attack_whose_turn_is_voided_is_called_off():
    lake = Lake().at_first_turn()
    lake.move("pass", "a")
    lake.move("attack", "b", targets=["a"])
    turn = max(o.seq for o in lake.journal.present.outcomes() if o.action.type == "take_turn")
    lake.do("void", target=turn, reason="r", on_conflict="keep")
    lake.do("publish")
    lake.move("go_on", "b")
    assert lake.recorded("call_off_attack")

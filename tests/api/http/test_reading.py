import unicodedata

from domain.input.reading import shape_of
from projections.games import GAMES
from replays.journal.decoding import action_type


def test_events_come_in_pages_without_gap(gm):
    page = gm.get("/events", after=10, limit=3)
    assert [event["seq"] for event in page["events"]] == [11, 12, 13]
    assert (page["next"], page["has_more"]) == (13, True)
    assert [event["seq"] for event in gm.events(limit=7)] == list(range(60))
    assert gm.get("/events", after=59) == {"events": [], "next": 59, "has_more": False}
    assert gm.get("/events", 400, limit=0)["pointer"] == "/limit"


def test_an_account_shows_its_arithmetic(gm):
    explanation = gm.get("/characters/azure/accounts/secrecy")
    noon = explanation["postings"][-1]
    # 6 turns are one count, 2 in front, × 2 by day, × 2 for a Servant, + 30; only 28 were left.
    assert [step["value"] for step in noon["steps"]] == [-1, -2, -4, -8, -38, -28]
    assert (noon["steps"][-1]["op"], noon["steps"][-1]["taken_off"]) == ("floor", 10)
    assert (
        sum(posting["amount"] for posting in explanation["postings"]) == explanation["balance"] == 0
    )


def test_accounts_are_narrowed_by_subject_and_track_in_any_language(gm):
    path = "/characters/seoyeon/accounts"
    assert gm.get(f"{path}/정보점", subject="crimson", track="조우")["balance"] == 2
    assert gm.get(f"{path}/trust", subject="minjun")["balance"] == 5
    assert gm.get(f"{path}/secrcy", 404)["params"]["nearest"] == "secrecy"


def test_a_character_is_found_in_any_unicode_form(gm):
    assert gm.get("/characters/" + unicodedata.normalize("NFD", "도윤"))["name"] == "백도윤"
    azure = gm.get("/characters/azure")
    assert (azure["true_name"], azure["max_hp"], azure["stats"]["phantasm"]) == ("롤랑", 95, "A")
    assert gm.get("/characters/azur", 404)["params"]["nearest"] == "azure"


def test_the_rules_have_their_basis_and_an_overlay_makes_a_house_rule(server):
    overlay = {"extends": "grail-cards", "secrecy": {"recovery": 10}}
    rules = server.create({"name": "w", "rules": overlay}).get("/rules")
    by_id = {rule["id"]: rule for rule in rules["rules"]}
    assert rules["secrecy"]["recovery"] == by_id["secrecy.recovery"]["value"] == 10
    assert by_id["secrecy.recovery"]["basis"] == "house"
    assert by_id["secrecy.recovery"]["sentence"] == "Daily life restores 10 secrecy."
    assert by_id["secrecy.start"]["basis"] == "source"


def test_unknown_routes_and_methods_are_problems_too(gm):
    assert gm.get("/nothing", 404)["code"] == "no_route"
    assert gm.delete("/state", 405)["code"] == "wrong_method"


def test_openapi_describes_every_action_with_an_example_that_is_accepted(server):
    schemas = server.http.get("/schema/openapi.json").json()["components"]["schemas"]
    for game, union in zip(GAMES.values(), schemas["Action"]["anyOf"], strict=True):
        mapping = union["discriminator"]["mapping"]
        assert mapping.keys() == {shape.tag for shape in shape_of(action_type(game)).types}
        for reference in mapping.values():
            schema = schemas[reference.rpartition("/")[2]]
            assert schema["description"] and schema["examples"], reference
        rules = {"extends": game.usual_rules} | HOUSE
        server.create({"name": "w", "rules": rules, "actions": war_of(game)})


STATS = {"strength": "A", "endurance": "B", "agility": "D", "mana": "C", "luck": "E"}
SEOYEON = {"type": "adjust", "character": "seoyeon", "reason": "To spend"}
HOUSE = {"marks": {"wanted": {}}, "activities": {"supply": {"main": False, "asks": ["amount"]}}}
# A type stands for its example, and the rest is what the examples need.
SCRIPTS = {
    "grail": [
        *["add_region", "add_npc", "add_master", "add_servant"],
        {
            "type": "add_servant",
            "id": "crimson",
            "class": "archer",
            "true_name": "Jumong",
            "keywords": ["egg"],
            "stats": STATS,
        },
        *["start_scene", "scout", "command_spell", "battle", "rest", "feed", "hear_rumor"],
        *["guess_keyword", "guess_name", "reveal_name", "use_phantasm", "adjust"],
        SEOYEON | {"account": "merit", "amount": 9},
        SEOYEON | {"account": "items", "subject": "giant_belt", "amount": 1},
        *["spend_merit", "buy_item", "use_item", "sell_item", "give", "start_scene", "daily_life"],
        *["spend_experience", "dissolve_contract", "start_scene", "form_contract"],
    ],
    "spell_cards": [
        "add_duelist",
        {
            "type": "add_duelist",
            "id": "shizuku",
            "npc": True,
            "stats": {"hit": 8, "evade": 8, "fate": 7, "spirit": 7},
        },
        *["start_scene", "start_duel", "declare_cards", "roll_order"],
        {"type": "declare_cards", "actor": "shizuku", "count": 0},
        {"type": "roll_order", "actor": "shizuku", "roll": [2, 3]},
        *["take_turn", "activate_card", "set_duel_terms", "open_attack", "roll_check"],
        *["settle_check", "state_damage", "call_off_attack"],
        *["attack", "pass_turn", "end_duel", "end_session", "raise_stat"],
        *["strengthen_card", "add_card", "rebuild_card", "adjust"],
    ],
}


def war_of(game):
    script = [*SCRIPTS[game.name], "perform", "mark", "revise_sheet", "rename", "retire"]
    script += ["disclose", "refuse_order", "publish", "end_campaign"]
    examples = {example["type"]: example for example in game.examples}
    assert {step for step in script if isinstance(step, str)} == examples.keys()
    return [examples[step] if isinstance(step, str) else step for step in script]

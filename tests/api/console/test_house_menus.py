"""The forms of house rules, posted as a browser would."""

from base64 import b64encode
from html import unescape

import pytest

from api.texts.plain_words import PlainWords
from domain.rules import gallery
from domain.rules.house import TABLES
from tests.simulator.comparison import quoted
from tests.support import scenarios
from tests.support.browsing import console, forms_of

HOUSE_WAR = scenarios.load("house-mechanics.yaml")

pytestmark = pytest.mark.parametrize("server", ["sqlite"], indirect=True)


def with_whole_gallery(server, game, base):
    rules = {"extends": base} | {table: {} for table in TABLES}
    for item in (item for item in gallery.items().values() if item.game == game):
        for table, entries in item.overlay().items():
            rules[table] |= entries
    return server.create({"name": "w", "rules": rules}), rules


def meaning(part):
    """Without what may be written in two ways: one value or a list of it, and an empty `do`."""
    if isinstance(part, list):
        return [meaning(item) for item in part]
    if not isinstance(part, dict):
        return part
    return {
        key: " && ".join(held)
        if key in ("when", "on") and isinstance(held, list)
        else meaning(held)
        for key, held in part.items()
        if held != []
    }


def save(client, path, **typed):
    if (shown := previewed(client, path, **typed)).status_code != 200:
        return shown
    return client.post(path, data=forms_of(shown.text)["action"] | {"_do": "record"})


@pytest.mark.parametrize(
    ("game", "base"), [("grail", "grail-cards"), ("spell_cards", "gensou-engi")]
)
def test_an_entry_that_is_saved_untouched_stays_as_it_was(server, game, base):
    gm, rules = with_whole_gallery(server, game, base)
    before = gm.get("/rules")
    with console(server, gm.token) as client:
        client.headers["Accept-Language"] = "ko"
        for table in TABLES:
            for key in rules[table]:
                path = f"/c/{gm.id}/house/edit/{table}/{quoted(key)}"
                answer = save(client, path, scope="retroactive")
                assert answer.status_code == 303, (table, key)
    after = gm.get("/rules")
    assert len(after["changes"]) == sum(len(rules[table]) for table in TABLES) > 3
    for table in TABLES:
        assert meaning(after[table]) == meaning(before[table])


@pytest.mark.parametrize(
    ("path", "typed", "code"),
    [
        ("new/house", {"name": "x"}, "not_chosen"),
        (
            "new/house",
            {
                "name": "x",
                "on": "rest",
                "do#": ["0", "1"],
                "do/0/does": "forbid",
                "do/1/does": "fall",
            },
            "stands_alone",
        ),
        ("import", {}, "no_file"),
    ],
)
def test_what_is_left_open_is_asked_for(server, gm, path, typed, code):
    with console(server, gm.token) as client:
        answer = save(client, f"/c/{gm.id}/house/{path}", **typed)
    assert said(answer, code)


def said(answer, code, **params):
    return answer.status_code == 422 and PlainWords().say(f"refusal.{code}", **params) in unescape(
        answer.text
    )


def previewed(client, path, **typed):
    form = forms_of(client.get(path).text)["action"] | {f"/{k}": v for k, v in typed.items()}
    return client.post(path, data=form | {"_do": "preview"})


def test_names_stay_apart_and_what_is_in_use_stays(server):
    gm = server.create(HOUSE_WAR)
    house = f"/c/{gm.id}/house"
    with console(server, gm.token) as client:
        assert said(
            previewed(client, f"{house}/new/marks", name="거 점"), "name_taken", name="거 점"
        )
        assert said(previewed(client, f"{house}/new/accounts", name="HP"), "name_taken", name="HP")
        removal = save(client, f"{house}/switch/marks/base?to=removed")
        assert said(removal, "still_used", names=["거점 생성", "rest_at_base"])
        rule = {"name": "x", "text": "x", "on": "battle", "do/0/does": "fall", "do/0/to": "other"}
        assert said(save(client, f"{house}/new/house", **rule), "no_other")
        file = {"file_name": "war.json", "file_data": b64encode(b'{"rules": "x"}').decode()}
        assert said(save(client, f"{house}/import", **file), "campaign_file")


@pytest.mark.parametrize(
    "overlay",
    ['house: ""', "house:", "house: 5", "house: {a: b}", "marks: {a: {name: {ko: 가}}}", "[]"],
)
def test_an_odd_rules_file_is_previewed_or_refused(server, gm, overlay):
    file = {"file_name": "rules.yaml", "file_data": b64encode(overlay.encode()).decode()}
    with console(server, gm.token) as client:
        answer = previewed(client, f"/c/{gm.id}/house/import", **file)
    assert ('role="alert"' in answer.text, answer.status_code) in ((False, 200), (True, 422))


def test_a_file_imported_from_the_start_brings_along_the_later_entries_that_it_names(server):
    gm = server.create(HOUSE_WAR)
    house = f"/c/{gm.id}/house"

    def file(account):
        text = f"house:\n  x:\n    on: rest\n    do: [{{post: {account}, amount: 1}}]\n"
        data = b64encode(text.encode()).decode()
        return {"file_name": "rules.yaml", "file_data": data, "scope": "retroactive"}

    with console(server, gm.token) as client:
        assert save(client, f"{house}/new/accounts", name="fame").status_code == 303
        misspelt = previewed(client, f"{house}/import", **file("fmae"))
        assert (misspelt.status_code, "rules.yaml:4" in misspelt.text) == (422, True)
        assert save(client, f"{house}/import", **file("fame")).status_code == 303
    assert "x" in gm.get("/rules")["house"]


@pytest.mark.parametrize("extends", ["extends", "기반", "ベース"])
def test_a_file_removes_the_entries_that_it_leaves_empty(server, extends):
    gm = server.create({"name": "w", "rules": "grail-complete"})
    text = f"{extends}: current\nhouse:\n  starving: null\n  never_there:\n"
    file = {"file_name": "rules.yaml", "file_data": b64encode(text.encode()).decode()}
    before = gm.get("/rules")["house"].keys()
    with console(server, gm.token) as client:
        assert save(client, f"/c/{gm.id}/house/import", **file).status_code == 303
    assert before - gm.get("/rules")["house"].keys() == {"starving"}


def test_a_message_names_people_in_its_authors_language(server, gm):
    rule = {"name": "인사", "text": "인사합니다.", "on": "rest", "do/0/does": "tell"}
    with console(server, gm.token) as client:
        client.headers["Accept-Language"] = "ko"
        save(client, f"/c/{gm.id}/house/new/house", **rule, **{"do/0/message": "{본인}, {안녕}"})
        shown = forms_of(client.get(f"/c/{gm.id}/house/edit/house/인사").text)["action"]
    assert shown["/do/0/message"] == ["{본인}, {안녕}"]
    assert gm.act("rest", actor="seoyeon")["notices"][-1]["message"] == "한서연, {안녕}"


def test_conditions_may_be_either_and_compare_two_facts(server):
    gm = server.create(HOUSE_WAR)
    place = '("base" in who.marks ? who.marks["base"] : "/")'
    rows = [
        {"fact": place, "comparison": "is_not", "value": "/region.id"},
        {"fact": "who.mana", "comparison": "below", "than": "who.max_mana", "or_above": "true"},
    ]
    typed = {f"when/{n}/{key}": value for n, row in enumerate(rows) for key, value in row.items()}
    typed |= {
        "when#": ["0", "1"],
        "name": "ban",
        "text": "No.",
        "on": "rest",
        "do/0/does": "forbid",
    }
    with console(server, gm.token) as client:
        assert save(client, f"/c/{gm.id}/house/new/house", **typed).status_code == 303
        shown = forms_of(client.get(f"/c/{gm.id}/house/edit/house/ban").text)["action"]
    assert {key: shown[f"/{key}"][0] for key in typed if "when/" in key}.items() <= typed.items()
    rest = {"type": "rest", "actor": "blade"}  # with no region, and no base
    assert gm.post("/actions", rest, 422)["errors"][0]["rule"] == "house.ban"


def test_new_numbers_leave_alone_what_they_are_not_in(server):
    gm = server.create({"name": "w", "rules": "grail-complete"})
    edits = {"wanted": {"off": True}, "bounty": {"do": [{"post": "funds", "amount": 9}]}}
    gm.act("change_rules", changes={"house": edits}, scope="from_now", reason="r")
    with console(server, gm.token) as client:
        assert save(client, f"/c/{gm.id}/house/gallery/wanted", n_scenes="7").status_code == 303
    rules = gm.get("/rules")
    assert (rules["marks"]["wanted"]["scenes"], rules["house"]["wanted"]["off"]) == (7, True)
    assert rules["house"]["bounty"]["do"] == edits["bounty"]["do"]


def test_a_new_war_is_offered_the_complete_rules_first(server):
    with console(server, server.operator.token) as client:
        home = client.get("/").text
    assert forms_of(home)["create"]["/rules"] == ["grail-complete"]
    assert "not the rulebook" in home

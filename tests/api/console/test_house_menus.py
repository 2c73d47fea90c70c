"""The forms of house rules, posted as a browser would."""

import pytest

import api  # noqa: F401 (for its words)
from domain.rules import gallery
from domain.rules.house import TABLES
from domain.wording import Words
from tests.simulator.comparison import quoted
from tests.support.browsing import console, forms_of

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
    form = forms_of(client.get(path).text)["action"] | {f"/{k}": v for k, v in typed.items()}
    return client.post(path, data=form | {"_do": "record"})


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
                answer = save(client, f"/c/{gm.id}/house/edit/{table}/{quoted(key)}")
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
    assert answer.status_code == 422 and Words().say(f"refusal.{code}") in answer.text


def test_two_entries_may_have_one_name(server, gm):
    with console(server, gm.token) as client:
        for _ in range(2):
            assert save(client, f"/c/{gm.id}/house/new/marks", name="Who? <b>").status_code == 303
    assert [mark["name"] for mark in gm.get("/rules")["marks"].values()] == ["Who? <b>"] * 2


def test_a_new_war_is_offered_the_complete_rules_first(server):
    with console(server, server.operator.token) as client:
        home = client.get("/").text
    assert forms_of(home)["create"]["/rules"] == ["grail-complete"]
    assert "not the rulebook" in home

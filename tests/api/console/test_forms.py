"""The form parser, on what no page would post."""

from random import Random

import pytest
from markupsafe import escape

from api.console.page import OWN_ROWS
from api.texts.plain_words import PlainWords
from tests.support import scenarios
from tests.support.browsing import console, forms_of
from tests.support.mangling import LONGER, SCRAPS
from tests.support.server import Server

PAGES = {
    "player": ("", "/actions/add_servant", "/disputes?character=seoyeon&account=merit"),
    "gm": (
        *("/scene", "/actions/battle", "/actions/start_scene", "/actions/rest?after=3", "/battles"),
        *("/journal/46/amend", "/journal/11/amend", "/journal/46/void", "/manage"),
        *("/rules/edition", "/rules/skills.instinct", "/rules/builds.plus", "/rules/trust.max"),
    ),
}
VALUES = ("", "0", "1", "-1", "true", "azure", "scout", "battle", "²", "٣", "9" * 30, *SCRAPS)


@pytest.fixture(scope="module")
def service(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("forms") / "grail.db") as server:
        yield server


@pytest.fixture
def table(service):
    gm = service.create(scenarios.load("fuyuki.yaml"))
    player = gm.seat("seoyeon")
    scout = {"type": "scout", "actor": "seoyeon", "region": "bridge"}
    player.put("/scenes/8/declarations/seoyeon", {"actions": [scout]})
    return service, f"/c/{gm.id}", {"gm": gm.token, "player": player.token}


def mangled(pick, form):
    form = {name: list(values) for name, values in form.items()}
    names = [name for name in form if name not in ("_csrf", "_form", "/url")] or ["/x"]
    for name in pick.choices(names, k=pick.randint(1, 3)):
        change = pick.choice(("set", "set", "drop", "repeat", "row"))
        if change == "drop":
            form.pop(name, None)
        elif change == "repeat":
            form[name] = form.get(name, []) * 3
        else:
            form[f"{name.rpartition('/')[0]}#" if change == "row" else name] = [pick.choice(VALUES)]
    row = pick.choice(names).removesuffix("#")
    return form | {
        "_do": pick.choice(("preview", "preview", "bill", f"add {row}", f"drop {row}/0"))
    }


@pytest.mark.parametrize("viewer", PAGES)
def test_no_mangled_form_fails(table, viewer):
    (server, home, tokens), pick = table, Random(viewer)
    with console(server, tokens[viewer]) as client:
        for path in PAGES[viewer]:
            forms = [f for name, f in forms_of(client.get(home + path).text).items() if "_key" in f]
            forms = [form for form in forms if any(name.startswith("/") for name in form)]
            for _ in range(15 * LONGER):
                form = mangled(pick, pick.choice(forms)) | {"/reason": "r", "_key": ""}
                assert client.post(home + path, data=form).status_code < 500, server.output[-2000:]


def test_repeated_rows_count_once_and_too_many_are_refused(table):
    server, home, tokens = table
    with console(server, tokens["player"]) as client:
        path = f"{home}/actions/add_servant"
        form = forms_of(client.get(path).text)["action"] | {"_do": "reshape"}

        def repeated(times):
            rows = {"/phantasms#": ["0"] * times, "/phantasms/0/traits#": ["0"] * times}
            return client.post(path, data=form | rows)

        assert forms_of(repeated(50).text)["action"]["/phantasms#"] == ["0"]
        refused = repeated(200)
        assert (
            refused.status_code == 400 and worded("too_many_rows", limit=OWN_ROWS) in refused.text
        )


def worded(code, **params):
    return escape(PlainWords().say(f"refusal.{code}", **params))


def test_a_post_needs_a_session_its_token_and_a_form(table):
    server, home, tokens = table
    with console(server, tokens["player"]) as client:
        assert worded("bad_csrf") in client.post(home, data={"_csrf": "old"}).text
        broken = client.post(home, content=b"\xff", headers={"Sec-Fetch-Site": "same-origin"})
        assert broken.status_code == 400 and worded("bad_request", cause="") in broken.text
        client.cookies.clear()
        assert worded("signed_out") in client.get(home).text

"""No Korean or Japanese page shows a key, a keyword, an id or an ISO time."""

import html
import re
from itertools import cycle

import pytest
import yaml

from api.console.pages import PAGES
from domain.rules import gallery
from domain.rules.house import TABLES
from domain.wording import Words
from projections.games import game_of, resolve_rules
from tests.support import scenarios
from tests.support.browsing import console, forms_of
from tests.support.jargon import jargon
from tests.support.mangling import LONGER
from tests.support.secrets import filled
from tests.support.server import ROOT

pytestmark = pytest.mark.parametrize("server", ["sqlite"], indirect=True)

LAKE = (ROOT / "api/demo/misty-lake.yaml").read_text(encoding="utf-8").replace("２０", "20")
FOR_BOT_AUTHORS = ("/schema",)
OWN_TEXT = (
    *("name", "title", "true_name", "aliases", "keywords", "guess", "groups", "source", "ref"),
    *("reason", "note", "public_note", "text", "secret", "mission", "appearance", "effect"),
)
NONSENSE = "가"


def own_text(data, key=""):
    if isinstance(data, dict):
        return {text for inner, held in data.items() for text in own_text(held, inner)}
    if isinstance(data, list):
        return {text for held in data for text in own_text(held, key)}
    return {data} if key in OWN_TEXT and isinstance(data, str) else set()


def war(server):
    """With orders, a running battle, a dispute and corrections."""
    campaign = scenarios.load("fuyuki.yaml")
    gm = server.create(campaign)
    player, why = gm.seat("seoyeon", "azure", name="서연"), {"reason": "이유"}
    gm.act("adopt_rules", rules="grail-complete", scope="from_now", **why)
    changes = {"servants": {"classes": ["saber", "archer", "caster", "lancer", "berserker"]}}
    changes |= {"scouting": {"direct": {"track": "rumor"}}, "house": {"wanted": {"off": True}}}
    gm.act("change_rules", changes=changes, scope="from_now", **why)
    gm.act("amend", target=46, patch={"phantasms": None}, on_conflict="keep", **why)
    gm.act("revise_sheet", character="azure", patch={"alignment": "lawful_good"}, **why)
    upgrade = {"actor": "azure", "upgrade": "stat_rank", "target": "agility"}
    gm.act("spend_experience", **upgrade, waive=["upgrades.servant.stat_rank", "secrecy.exposed"])
    gm.act("start_scene", phase="day", deadline="2099-01-31T21:00+09:00")
    gm.act("publish")
    scene = gm.state()["scene"]["number"]
    orders = [
        {"type": "scout", "actor": "seoyeon", "region": "bridge"},
        {"type": "guess_name", "actor": "seoyeon", "subject": "violet", "guess": "키르게"},
    ]
    player.put(f"/scenes/{scene}/declarations/seoyeon", {"actions": orders})
    sides = [{"front": ["crimson"]}, {"front": ["azure"]}]
    battle = gm.post("/battles", {"region": "bridge", "sides": sides})["id"]
    gm.post(f"/battles/{battle}/turns", {"plays": [{"actor": "crimson", "card": "normal"}]})
    player.put(f"/battles/{battle}/cards/azure", {"plays": [{"card": "smash"}]})
    return campaign, gm, player, {"character": ["azure"], "battle": [battle]}


def lake(server):
    """In the middle of a second duel."""
    campaign = yaml.safe_load(LAKE)
    gm = server.create(campaign)
    for action in campaign["actions"][2:10]:
        gm.post("/actions", action)
    gm.act("open_attack", actor="shizuku", targets=["akari"])
    gm.act("publish")
    return campaign, gm, gm.seat("akari", name="灯里"), {"character": ["akari"]}


class Reader:
    """Reads pages in Korean and Japanese by turns, and keeps what it finds."""

    def __init__(self, client, written):
        self.client, self.written, self.found = client, written, {}
        self.languages = cycle(("ko", "ja"))

    def read(self, path, form=None, language=None):
        headers = {"Accept-Language": language or next(self.languages)}
        method = "POST" if form else "GET"
        with self.client.stream(method, path, data=form, headers=headers) as answer:
            assert answer.status_code < 500, path
            is_page = answer.headers.get("content-type", "").startswith("text/html")
            text = answer.read().decode() if is_page else ""
        for word, around in jargon(text, self.written).items():
            self.found.setdefault(word, f"{method} {path}: {around}")
        return text

    def crawl(self, paths):
        """Those pages in both languages, and one of each kind that they link to."""
        pages, kinds = {}, set()
        for path in (waiting := list(paths)):
            self.read(path, language="ja")
            pages[path] = self.read(path, language="ko")
            for link in map(html.unescape, re.findall(r'href="(/c/[^"#]+)', pages[path])):
                kind = re.sub(r"=[^&]*|\d+|(?<=/characters/)[^/?]+", "", link)
                if kind not in kinds and not re.search(
                    r"/(rules|actions|house)/|/journal/\d+/", link
                ):
                    kinds.add(kind)
                    waiting.append(link)
        return pages

    def preview(self, path, **typed):
        if form := forms_of(self.read(path)).get("action"):
            self.read(path, form | {"/reason": "이유", "_do": "preview"} | typed)
        return form

    def have_refused(self, path, form):
        """With nothing in its fields, and with nonsense."""
        typed = [name for name in form if name[0] == "/" and not name.endswith(("#", "/type"))]
        for value in ("", NONSENSE) if typed else ():
            self.read(path, form | dict.fromkeys(typed, value) | {"_key": "", "_do": "preview"})


def one_of_each(things, kind):
    return things if LONGER > 1 else list({kind(thing): thing for thing in things}.values())


def fields_of(value):
    if isinstance(value, dict):
        return frozenset((key, fields_of(held)) for key, held in value.items())
    return frozenset(map(fields_of, value)) if isinstance(value, list) else type(value)


def sweep_forms(reader, gm):
    home, rules = f"/c/{gm.id}", gm.get("/rules")
    game = game_of(resolve_rules(rules["name"]))
    for tag in game.action_types:
        path = f"{home}/actions/{tag}"
        reader.have_refused(path, forms_of(reader.read(path)).get("action", {}))
    entries = [event for event in gm.events() if event["seq"]]
    for entry in one_of_each(entries[::-1], lambda event: event["action"]["type"]):
        reader.preview(f"{home}/journal/{entry['seq']}/void")
        reader.read(f"{home}/journal/{entry['seq']}/amend")
    shipped = [r for r in rules["rules"] if r["id"].partition(".")[0] not in TABLES]
    for rule in one_of_each(shipped, lambda rule: fields_of(rule.get("value"))):
        reader.read(f"{home}/rules/{rule['id']}")
    for table in TABLES:
        reader.preview(f"{home}/house/new/{table}")
        for key in one_of_each(list(rules[table]), lambda _: None):
            reader.read(f"{home}/house/edit/{table}/{key}")
    ready = [key for key, item in gallery.items().items() if item.game == game.name]
    for key in one_of_each(ready, lambda _: None):
        reader.preview(f"{home}/house/gallery/{key}", **{"/scope": "retroactive"})


@pytest.mark.parametrize("table", [war, lake])
def test_no_page_shows_a_word_that_is_for_programs(server, table):
    campaign, gm, player, values = table(server)
    about = {"character": values["character"][0], "account": "hp", "claim": "틀렸습니다"}
    values |= {"id": [gm.id], "dispute": [player.post("/disputes", about)["id"]]}
    values |= {"seq": [11], "account": ["hp"], "rule": ["edition"], "table": ["house"]}
    values = dict.fromkeys(re.findall(r"{(\w+)}", "".join(PAGES)), (NONSENSE,)) | values
    paths = [p for each in PAGES if each not in FOR_BOT_AUTHORS for p in filled(each, values)]
    wrong = [f"/c/{gm.id}/{path}" for path in ("journal/999", "table?at=x", "journal/0/void", "x")]
    found = {}
    for viewer in (player, gm):
        with console(server, viewer.token) as client:
            reader = Reader(client, own_text(campaign))
            pages = reader.crawl([*paths, *wrong])
            if viewer is gm:
                sweep_forms(reader, gm)
            forms = {n: (p, f) for p, text in pages.items() for n, f in forms_of(text).items()}
            for path, form in forms.values():
                reader.have_refused(path, form)
            client.cookies.clear()
            reader.crawl(["/", "/join", f"/c/{gm.id}"])
            found |= reader.found
    # A pasted sheet that names nobody is given a name, of which its author is told.
    found = {word: at for word, at in found.items() if not re.fullmatch(r"master-\d+", word)}
    by_place = {where: [word for word in found if found[word] == where] for where in found.values()}
    assert not found, "\n".join(f"{words} · {where!r}" for where, words in by_place.items())


def test_the_sweep_finds_each_kind(server, gm):
    said = Words("ko").say("refusal.conflicts", count=1, seqs=[4])
    page = f"""<p>{said}</p><option value="x">take_turn</option><input value="lawful_good">
        <time>2030-01-31T21:00</time><a aria-label="contracts.upkeep">규칙</a><b>Élise의 NPC</b>
        <datalist><option value="norse"></datalist><input type="hidden" value="hidden">"""
    assert jargon(page, ["Élise"]).keys() == {
        *("seq", "`on_conflict`", "`skip`", "`keep`", "take_turn", "lawful_good"),
        *("2030-01-31T21", "contracts.upkeep", "norse"),
    }
    with console(server, gm.token) as client:
        reader = Reader(client, ())
        reader.read(f"/c/{gm.id}/rules", language="en")
    assert "secrecy" in reader.found

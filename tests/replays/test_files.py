import json
import unicodedata

import pytest

from domain.refusals import LedgerError
from replays.files.journals import parse_journal
from tests.support.scenarios import FUYUKI, assert_agrees

TEXT = FUYUKI.read_text(encoding="utf-8")
HEAD = "name: w\nrules: grail-cards\nactions:\n"


def replayed(data, name="war.yaml"):
    return parse_journal(name, data.encode() if isinstance(data, str) else data)[0]


def failure(data, name="war.yaml"):
    with pytest.raises(LedgerError) as caught:
        replayed(data, name)
    return caught.value.refusals[0].code, caught.value.places[0]


@pytest.mark.parametrize(
    "saved",
    [
        TEXT.encode("utf-8-sig"),
        TEXT.replace("\n", "\r\n"),
        TEXT.encode("utf-16"),
        TEXT.encode("utf-16-be"),
        TEXT.replace("É", "E").encode("cp949"),
        unicodedata.normalize("NFD", TEXT),
        TEXT.replace("turns: 12", "turns: １２").replace("strength: A", "strength: ａ"),
        TEXT.replace("name: 후", "name:\xa0후")
        .replace("    turns: ", "    turns:\u3000")
        .replace("phase: day", "phase: 낮")
        .replace("type: scout", "type: SCOUT"),
        TEXT.replace("actor: seoyeon", 'actor: " seoyeon "').replace("magic: true", "magic: Yes"),
        TEXT.replace(
            "{type: rest, actor: ashen}", '{type: rest, actor: ashen, region: "", note: }'
        ),
    ],
    ids=["bom", "crlf", "utf16", "utf16be", "cp949", "nfd", "width", "keywords", "spaces", "empty"],
)
def test_a_file_as_people_save_it_gives_the_clean_files_result(saved):
    assert_agrees(replayed(saved).present.document(), "fuyuki")


def test_shift_jis_is_read_and_a_doubtful_encoding_is_named():
    text = HEAD + "- {type: add_npc, id: 花屋, name: 花屋の主人}"
    assert replayed(text.encode("cp932")).present.state.npcs == {"花屋": "花屋の主人"}
    assert failure((HEAD + "- {type: add_npc, id: é }").encode("cp1252")) == (
        "bad_encoding",
        "war.yaml:4",
    )


def test_text_stays_text():
    npcs = "".join(
        f"- {{type: add_npc, id: {t}}}\n" for t in ("no", "21:30", "007", "2030-01-01", "1e3")
    )
    assert list(replayed(HEAD + npcs).present.state.npcs) == [
        "no",
        "21:30",
        "007",
        "2030-01-01",
        "1e3",
    ]


BOMB = "a0: &a0 [x, x, x, x]\n" + "".join(
    f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 9}]\n" for n in range(30)
)


@pytest.mark.parametrize(
    ("text", "code", "line"),
    [
        ("", "empty_file", 1),
        (HEAD + "- type: add_npc\n  id: a\n  id: b", "duplicate_key", 6),
        (HEAD + "- type: add_npc\n  id: a\n  nmae: b", "unknown_field", 6),
        (HEAD + "- {type: add_npc, id: a]", "bad_syntax", 4),
        (HEAD + "- *nothing", "unknown_alias", 4),
        (HEAD + "- " + "[" * 50_000, "too_deep", 4),
        (HEAD + "---\nname: again", "many_documents", 5),
        ("name: w\nrules: grail-card", "unknown_rules", 2),
        ("name: w\nrules:\n  extends: grail-cards\n  secrecy:\n    recovry: 1", "unknown_field", 5),
        (BOMB, "too_many_aliases", 6),
    ],
    ids=lambda value: value if isinstance(value, str) and value.isidentifier() else "",
)
def test_a_fault_has_its_line(text, code, line):
    assert failure(text) == (code, f"war.yaml:{line}")


def test_a_fault_in_json_has_its_line():
    actions = [{"type": "add_npc", "id": "a[,"}, {"type": "add_npc", "id": "a[,"}]
    text = json.dumps({"name": "w", "rules": "grail-cards", "actions": actions}, indent=1)
    assert failure(text, "war.json") == ("id_taken", "war.json:11")
    assert failure('{"name": "w",\n"name": "v"}', "war.json") == ("duplicate_key", "war.json:2")


def test_a_files_draws_are_the_same_every_time():
    rules = "{extends: grail-cards, daily_life: {consumables: [box_tape, cat_claw, rabbit_foot]}}"
    day = "- {type: start_scene, phase: day}\n"
    day += "- {type: daily_life, actor: m, activity: chores, reward: item}\n"
    text = f"name: w\nrules: {rules}\nactions:\n- {{type: add_master, id: m}}\n" + day * 20
    first, second = (
        replayed(text).present.document()["characters"]["m"]["items"] for _ in range(2)
    )
    assert first == second and len(first) == 3 and sum(first.values()) == 20


@pytest.mark.parametrize(
    "saved",
    [
        f"```yaml\n{TEXT}```",
        f"Here is the war:\n\n~~~~\n{TEXT}~~~~\nEnjoy!\n",
        f"```\n{TEXT.rstrip()}```",
        f"```yaml\n{TEXT}",
    ],
    ids=["fenced", "with talk", "closed on the last line", "never closed"],
)
def test_a_file_within_a_markdown_fence_is_read(saved):
    assert_agrees(replayed(saved).present.document(), "fuyuki")


def test_a_fence_keeps_the_lines_and_drops_no_action():
    assert failure(f"```yaml\n{HEAD}- {{type: nap}}\n```") == ("unknown_choice", "war.yaml:5")
    assert failure(f"```\n{HEAD}```\n- {{type: publish}}") == ("outside_fence", "war.yaml:6")
    quoted = HEAD + "- type: publish\n  note: |\n    ```\n    code\n    ```\n"
    assert replayed(quoted).records[1].action.note == "```\ncode\n```"


@pytest.mark.parametrize("name", ["body", "war.json"])
def test_an_emoji_that_json_escapes_as_two_halves_is_read(name):
    war = {"name": "전쟁 😀", "rules": "grail-cards"}
    assert replayed(json.dumps(war, indent="\t"), name).created.name == "전쟁 😀"
    assert replayed('name: "\\ud83d\\ude00"\nrules: grail-cards').created.name == "😀"


@pytest.mark.parametrize(
    ("text", "name", "code", "line"),
    [
        (HEAD + "\t- type: publish", "w.yaml", "tab_indent", 4),
        (HEAD + "- type: add_npc\n\tid: x", "w.yaml", "tab_indent", 5),
        (HEAD + '- type: publish\n  note: "\\UFFFFFFFF"', "w.yaml", "bad_syntax", 5),
        (HEAD + '- type: publish\n  note: "\\ud83d"', "w.yaml", "broken_text", 5),
        ('rules = "grail-cards"\nname = 0x' + "f" * 10_000, "w.toml", "wrong_type", 2),
        ('name = "w"\n[rules]\nname = 0x' + "f" * 10_000, "w.toml", "huge_number", 3),
        ('name = "w"\n' + "a." * 20_000 + "a = 1", "w.toml", "too_deep", 2),
        ("[" + '"a" . ' * 20_000 + "a]", "w.toml", "too_deep", 1),
    ],
    ids=lambda value: str(value)[:12],
)
def test_an_odd_file_gets_its_cause_and_its_line(text, name, code, line):
    assert failure(text, name) == (code, f"{name}:{line}")


def test_a_blank_grade_of_a_dossier_keeps_its_place():
    sheet = '- {type: add_master, id: m, dossier: {encounter: [~, "", null, four]}}'
    assert replayed(HEAD + sheet).records[1].action.dossier == {"encounter": ("", "", "", "four")}


def test_json_in_a_yaml_file_keeps_a_number_as_it_was_typed():
    text = '{"name": 1.10, "rules": "grail-cards", "auto_publish": 1}'
    assert (replayed(text).created.name, replayed(text).created.auto_publish) == ("1.10", True)

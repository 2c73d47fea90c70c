"""Sheets as players post them: what is read, what is inferred, and what is left."""

import re
import time
import unicodedata
from pathlib import Path
from random import Random

import pytest

from api.texts.sheets import as_read
from domain.refusals import MalformedError
from domain.wording import LANGUAGES, Words
from projections.games import game_of, resolve_rules
from replays.files import sheets
from replays.files.campaigns import begin
from replays.journal.entries import Stamp
from tests.support.scenarios import SCENARIOS

RULES = resolve_rules("grail-cards")
STATS = ("strength", "endurance", "agility", "mana", "luck", "phantasm")


def post(name):
    return Path(SCENARIOS, "sheets", f"sheet-{name}.txt").read_text(encoding="utf-8")


KO, JA = post("ko"), post("ja")
HEAD = "클래스: 세이버\n진명: 척준경\n능력치: 근력 C, 내구 C, 민첩 C, 마력 C, 행운 C\n"


def check(text, rules=RULES, language="en"):
    data = text.encode() if isinstance(text, str) else text
    return sheets.check(sheets.parse("post.txt", data, rules), rules, Words(language))


def stats(ranks):
    return dict(zip(STATS, ranks.split(), strict=False))


def unread(checked):
    return [(each.line, each.code, each.part) for each in checked.unread_lines]


def inferred(checked):
    return {(each.code, each.pointer) for each in checked.inferred}


def without_id(checked):
    return {key: value for key, value in checked.sheet.items() if key != "id"}


def test_the_korean_sample():
    checked = check(KO)
    assert without_id(checked) == {
        "type": "add_servant",
        "class": "saber",
        "master": "윤하람",
        "true_name": "척준경",
        "gender": "남",
        "height": "188cm",
        "weight": "90kg",
        "secret": "이자겸을 배신한 일",
        "alignment": "chaotic_neutral",
        "stats": stats("A B C D E B"),
        "skills": {"magic_resistance": "C", "battle_continuation": "B", "bravery": "C"},
        "phantasms": (
            {
                "id": "np1",
                "title": "성벽을 넘는 검",
                "true_name": "곡산검법",
                "form": "attack",
                "rank": "B",
                "scale": "anti_unit",
                "hp_damage": 8,
                "mana_damage": 16,
            },
        ),
    }
    assert (checked.ok, checked.unread, checked.warnings) == (True, [], [])
    assert checked.costs == {"np1": 4 + 4}
    assert {pointer for _, pointer in inferred(checked)} == {
        "/id",
        "/arms",
        "/master",
        "/phantasms/0/id",
        "/phantasms/0/form",
        "/phantasms/0/true_name",
    }


def test_the_japanese_sample():
    checked = check(JA)
    assert without_id(checked) == {
        "type": "add_servant",
        "class": "archer",
        "true_name": "那須与一",
        "gender": "男性",
        "stats": stats("C D B D B"),
        "skills": {"independent_action": "B", "clairvoyance": "C"},
    }
    assert (checked.ok, checked.unread) == (True, [])


def widened(text):
    return re.sub("[!-~]", lambda letter: chr(ord(letter[0]) + 0xFEE0), text).replace(" : ", "：")


def labelled(template):
    return re.sub(r"(?m)^[①-⑨] (.+?) : ", lambda found: template.format(found[1]), KO)


LABELS = (
    "1. {}: ", "(2) {} - ", "- {}:", "・{}：", "■ {}\t", "* {} = ", "▶ {} → ", "❸ {} | ",
    "🔸 {} : ", "【{}】", "[{}] ", "〈{}〉", "({}) ", "<{}> : ", "「{}」", "{} ", "【{}】\n",
    "> {}: ", "| {} | ", "**{}** : ", "**{}:** ", "*{}*: ", "[b]{}[/b] : ", "### {}\n",
    "[B][color=red]{}[/color][/B]: ", "<b>{}</b>&nbsp;: ",
)  # fmt: skip


@pytest.mark.parametrize(
    "text",
    [
        *map(labelled, LABELS),
        widened(KO),
        KO.replace(" : ", ":").replace(" / ", "/").replace(", ", ","),
        KO.replace(" / ", "\n"),
        KO.replace(" / ", " | "),
        KO.replace(" / ", " "),
        KO.replace("\n", "\n\n"),
        KO.replace("\n\n", "\n"),
        KO.replace("\n\n", "\n──────\n"),
        KO.replace("\n", " \u200b\n  "),
        KO.replace("진명", "진  명").replace("전투 속행", "전투속행").replace("B", "b"),
        KO.replace("\n보구\n", "\n== 보구 1 ==\n").replace("보유 기술", "2) 보유 기술:"),
        KO.replace("(곡산검법)", "\n《곡산검법》"),
        KO.replace("(곡산검법)\n등급 : B / 종류 : 대인 보구", "- 곡산검법 (B랭크, 대인)"),
        KO.replace("성벽을 넘는 검 (곡산검법)", "진명 : 곡산검법\n명칭 : 성벽을 넘는 검"),
        KO.replace("\n- 전투 속행 : B\n- 용맹(C)", ", 전투 속행 [B] / 용맹 C랭크"),
        KO.replace("척준경", "||척준경||"),
        f"```\n{KO}```\n",
        unicodedata.normalize("NFD", KO),
        KO.replace("\n", "\r\n").encode("utf-8-sig"),
        KO.encode("utf-16"),
        KO.encode("cp949"),
        widened(labelled("■ 【{}】")).encode("cp949"),
        KO.replace("근력 A", "\x1b[31m근력 A\x1b[0m"),
    ],
    ids=range(len(LABELS) + 23),
)
def test_the_layout_changes_nothing(text):
    checked = check(text)
    assert (checked.sheet, checked.unread) == (check(KO).sheet, [])


@pytest.mark.parametrize(
    "text",
    [
        JA.encode("cp932"),
        JA.replace("アーチャー", "ｱｰﾁｬｰ").replace("クラス", "ｸﾗｽ"),
        JA.replace("\u3000", ""),
        JA.replace("\n【", "【", 3),
        JA.replace("【", "■").replace("】", "："),
        JA.replace("Ｂ\n千里眼", "Ｂ・千里眼"),
    ],
    ids=range(6),
)
def test_nor_does_it_in_japanese(text):
    checked = check(text)
    assert (checked.sheet, checked.unread) == (check(JA).sheet, [])


def test_an_english_sheet_in_markdown():
    checked = check(post("en"))
    sheet, (spear, hide) = checked.sheet, checked.sheet["phantasms"]
    assert checked.ok and sheet["stats"] == stats("B C A D E B")
    assert (sheet["true_name"], sheet["aliases"]) == ("Cú Chulainn", ("Sétanta",))
    assert (sheet["height"], sheet["weight"], sheet["lineage"]) == ("185 cm", "70 kg", "divine")
    assert (sheet["keywords"], sheet["secret"]) == (("hound", "geas"), "He killed his own son.")
    assert sheet["skills"] == {
        "magic_resistance": "C",
        "battle_continuation": "B",
        "divinity": "D",
        "minds_eye": "E",
    }
    assert sheet["arms"] == {"main": "melee", "secondary": "armor"}
    assert (spear["true_name"], spear["hp_damage"], spear["mana_damage"]) == ("Gáe Bolg", 8, 16)
    assert (hide["form"], hide["kind"], hide["amount"]) == ("passive_defense", "normal", 2)
    assert checked.costs == {"np1": 4 + 4, "np2": 2 * 5}
    assert unread(checked) == [
        (10, "unknown", None),
        (18, "unknown", "cancels spells of two verses or less"),
        (21, "unknown", None),
        (26, "no_such_field", "Range: 2-4"),
        (28, "unknown", None),
        (33, "unknown", "spear"),
    ]
    assert checked.unread[0] == "Thanks for reading!"


def test_a_japanese_sheet_with_two_phantasms():
    checked = check(post("berserker"))
    first, second = checked.sheet["phantasms"]
    assert checked.sheet["true_name"] == "ヘラクレス"
    assert checked.sheet["stats"] == stats("A+ B C E E A")
    assert (first["title"], first["scale"], first["hp_damage"]) == ("射殺す百頭", "anti_army", 10)
    assert (second["true_name"], second["hp_blocked"]) == ("ゴッド・ハンド", 6)
    assert ("blocked", "/phantasms/1/hp_blocked") in inferred(checked)
    assert [line for line, _, _ in unread(checked)] == [6, 12, 18, 20]
    assert checked.ok and "Madness B" in checked.warnings[0]


def test_a_sheet_with_prose_a_dossier_and_faults():
    checked = check(post("caster"))
    sheet, (dagger, fleece) = checked.sheet, checked.sheet["phantasms"]
    assert (sheet["max_hp"], sheet["max_mana"], "lineage" in sheet) == (70, 100, False)
    assert sheet["secret"] == "동생을 죽였다.\n그 사실을 후회한다."
    assert sheet["dossier"] == {
        "encounter": ("보라색 로브", "여자 목소리"),
        "rumor": ("신전이 있다", "마녀다"),
    }
    assert (dagger["true_name"], dagger["form"]) == ("룰 브레이커", "special")
    assert dagger["abilities"] == ({"rank": "C", "name": "계약 파기"},)
    assert fleece["traits"] == (
        {"trait": "defense", "rank": 2, "kind": "magic"},
        {"trait": "boost", "rank": 1, "boost": "stat", "stat": "strength"},
    )
    assert [(fault.code, fault.place) for fault in checked.faults] == [
        ("over_budget", "post.txt:14"),
        ("unknown_skill", "post.txt:16"),
        ("wrong_rank", "post.txt:26"),
    ]


def test_a_masters_sheet():
    checked = check(post("master"))
    assert checked.sheet == {
        "type": "add_master",
        "id": "윤하람",
        "name": "윤하람",
        "stats": {"combat": 2, "magic": 5, "luck": 3, "conviction": 4},
        "max_hp": 30,
        "max_mana": 30,
        "backgrounds": ("student",),
        "groups": ("마술협회", "궁도부"),
        "strategies": {"은신": 2, "추적": "C"},
        "secret": "오빠를 찾고 있다",
        "mission": "오빠를 찾는다",
        "appearance": "단발",
    }
    assert unread(checked) == [(3, "no_such_field", None), (4, "no_such_field", None)]


def test_sheets_that_were_read_apart_make_a_war():
    actions = [check(text).sheet for text in (post("master"), KO, JA)]
    war = {"name": "w", "rules": "grail-cards", "actions": actions}
    assert begin(war, Stamp("gm"))[0].present.state.partners["윤하람"] == actions[1]["id"]


def test_an_id_owes_nothing_to_the_true_name_or_the_class():
    made = check(KO).sheet["id"]
    assert re.fullmatch(r"servant-\d{3}", made)
    assert check(KO.replace("척준경", "이순신").replace("세이버", "랜서")).sheet["id"] == made


@pytest.mark.parametrize(
    "stray",
    [
        "잘 부탁드립니다",
        "좋아하는 무기: 검",
        "血液型：B",
        "진명 추측 금지!",
        "보구 사용 시 주의할 것",
        "생명력 10 회복",
        "괴력 B 상당의 힘",
        "A sword that never misses",
        "???",
    ],
)
def test_a_stray_line_is_listed_wherever_it_stands(stray):
    lines = KO.splitlines()
    for n in range(len(lines) + 1):
        checked = check("\n".join([*lines[:n], stray, *lines[n:]]))
        assert (checked.sheet, checked.unread) == (check(KO).sheet, [stray]), n
        assert checked.unread_lines[0].line == n + 1


@pytest.mark.parametrize(
    ("more", "left"),
    [
        ("근력: A", [(4, "twice", None)]),
        ("스킬\n직감", [(5, "no_rank", None)]),
        ("클래스: 아처\n직감 A", [(4, "other_sheet", None), (5, "other_sheet", None)]),
        ("■ 마스터\n이름: 윤하람", [(5, "other_sheet", None)]),
        ("칭호: 검성", [(4, "unknown", None)]),
        ("waive: servants.stat_points\nnpc: true", [(4, "unknown", None), (5, "unknown", None)]),
    ],
)
def test_what_would_change_the_sheet_by_a_guess_is_left(more, left):
    checked = check(HEAD + more)
    assert (checked.sheet, unread(checked)) == (check(HEAD).sheet, left)


@pytest.mark.parametrize(
    ("text", "field", "value", "code"),
    [
        (HEAD.replace("진명", "이름"), "true_name", "척준경", "true_name"),
        (HEAD.replace("클래스: ", ""), "class", "saber", "class"),
        (HEAD.replace("척준경", "척준경 (拓俊京)"), "aliases", ("拓俊京",), "aliases"),
        (HEAD + "성별 남", "gender", "남", "label"),
        (HEAD + "비밀: " + "가" * 30 + "\n나다", "secret", "가" * 30 + "\n나다", "runs_on"),
        (HEAD + "정보: 키가 크다", "dossier", {"general": ("키가 크다",)}, "grade"),
        ("클래스: 아처\n진명: 주몽\n능력치: A/B/C/D/E", "stats", stats("A B C D E"), "stat_order"),
    ],
)
def test_an_inference_is_shown(text, field, value, code):
    for language in LANGUAGES:
        checked = check(text, language=language)
        assert checked.sheet[field] == value and code in {c for c, _ in inferred(checked)}
    assert "name" not in checked.sheet


@pytest.mark.parametrize(
    ("build", "expected", "code"),
    [
        ("생명력 피해 5", {"form": "attack", "rank": "C"}, "phantasm_rank"),
        ("등급: D, 생명력 피해 4 방어", {"form": "defense", "hp_blocked": 4}, "phantasm_form"),
        ("B랭크\n치명 +4", {"form": "passive_attack", "amount": 4}, "phantasm_form"),
        ("등급: C\n부대: 생명력 피해 2, 생명력 1", {"form": "army"}, "unit_points"),
        ("등급: C", {"form": "special", "title": "비수", "true_name": "비수"}, "phantasm_name"),
    ],
)
def test_a_phantasm_is_completed_by_the_rules(build, expected, code):
    checked = check(f"{HEAD}보구\n비수\n{build}")
    assert checked.ok and checked.sheet["phantasms"][0].items() >= expected.items()
    assert code in {each.code for each in checked.inferred}


def test_an_incomplete_sheet_is_still_shown_with_its_faults():
    checked = check(KO.replace("행운 E", "행운 E-").replace("③ 진명 : 척준경", ""), language="ko")
    assert [(f.code, f.pointer, f.place) for f in checked.faults] == [
        ("bad_rank", "/stats/luck", "post.txt:8"),
        ("missing_field", "/true_name", "post.txt:1"),
    ]
    assert checked.sheet["class"] == "saber" and "진명" in checked.faults[1].message


def test_a_house_skill_is_known_by_its_name():
    rules = resolve_rules({"extends": "grail-cards", "skills": {"고속 신언": {"text": "x"}}})
    checked = check(HEAD + "고속신언 A", rules)
    assert checked.ok and checked.sheet["skills"] == {"고속 신언": "A"}


def test_a_text_file_with_an_action_is_read_as_ever():
    checked = check("type: add_master\nid: mina\nnickname: M\n")
    assert [(f.code, f.place) for f in checked.faults] == [("unknown_field", "post.txt:3")]


@pytest.mark.parametrize(
    ("text", "rules", "code"),
    [
        ("ただの文章", "gensou-engi", "no_posted_sheets"),
        ("가" * 30_001, "grail-cards", "too_long"),
        (" \n", "grail-cards", "empty_file"),
    ],
    ids=range(3),
)
def test_what_cannot_be_read_is_refused(text, rules, code):
    with pytest.raises(MalformedError) as caught:
        check(text, resolve_rules(rules))
    assert caught.value.refusals[0].code == code


def test_no_mangled_post_fails():
    random = Random(5)
    posts = [post(name) for name in ("ko", "ja", "en", "berserker", "caster", "master")]
    pieces = [piece for text in posts for piece in re.findall(r"\w+|\W", text)]
    for _ in range(200):
        parts = re.findall(r"\w+|\W", random.choice(posts))
        for _ in range(random.choice((2, 10, 80))):
            at = random.randrange(len(parts))
            parts[at : at + random.randrange(3)] = random.choices(pieces, k=random.randrange(3))
        checked = check(text := "".join(parts), language=random.choice(LANGUAGES))
        assert as_read(checked, game_of(RULES), Words())
        assert all(
            each.text == text.split("\n")[each.line - 1].strip() for each in checked.unread_lines
        )


@pytest.mark.parametrize("section", ["", "스킬\n", "보구\n", "보구\n특성:", "비밀: "])
def test_a_long_line_takes_little_time(section):
    started = time.process_time()
    for piece in ("(", " ", "A ", "근력 ", "진명/", "x, ", "A " * 200 + "\n"):
        check(f"{HEAD}{section}가{piece * (10_000 // len(piece))}가")
    assert time.process_time() - started < 5

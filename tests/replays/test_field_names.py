"""Files with Korean and Japanese field names, and what a check warns of."""

import pytest

from domain.input.fields import key_for
from domain.input.reading import read
from domain.input.spelling import nearest
from domain.refusals import LedgerError
from domain.wording import Words
from projections.games import resolve_rules
from replays.files import source
from replays.files.campaigns import begin
from replays.files.journals import parse_journal
from replays.journal.decoding import read_action
from replays.journal.drafts import Draft
from replays.journal.entries import Stamp
from replays.queries import sheets

RULES = resolve_rules("grail-cards")
ENGLISH = """\
name: w
rules: {extends: grail-cards, secrecy: {recovery: 10}}
actions:
  - {type: add_region, id: bridge, name: 대교}
  - {type: add_master, id: mina, stats: {combat: 2, magic: 5}}
  - type: add_servant
    id: azure
    class: saber
    master: mina
    true_name: 척준경
    stats: {strength: A, endurance: B, agility: C, mana: D, luck: E, phantasm: B}
    skills: {bravery: C}
    phantasms:
      - {id: a, title: 검, true_name: 곡산, form: attack, rank: B, scale: anti_unit, hp_damage: 8}
      - {id: b, title: 갑옷, true_name: 철, form: passive_defense, rank: E, kind: normal, amount: 1}
  - {type: start_scene, phase: day}
  - {type: rest, actor: mina, region: bridge}
"""
KOREAN = """\
이름: w
규칙: {기반: grail-cards, secrecy: {recovery: 10}}
행동:
  - {타입: 지역 추가, 아이디: bridge, 이름: 대교}
  - {종류: 마스터 추가, ID: mina, 능력치: {전투력: 2, 마력: 5}}
  - 유형: 서번트 추가
    id: azure
    클래스: 세이버
    마스터: mina
    진명: 척준경
    능력치: {근력: A, 내구: B, 민첩: C, 마력: D, 행운: E, 보구: B}
    보유기술: {용맹: C}
    보구:
      - {id: a, 명칭: 검, 진명: 곡산, 형태: 공격형, 등급: B, 종류: 대인, 생명력 피해: 8}
      - {id: b, 명칭: 갑옷, 진명: 철, 형태: 상시 방어형, 랭크: E, 종류: 일반, 수치: 1}
  - {타입: 장면 시작, 시간대: 낮}
  - {타입: 휴식, 인물: mina, 지역: bridge}
"""
JAPANESE = """\
"名前" = "w"
"ルール" = {"継承" = "grail-cards", secrecy = {recovery = 10}}
"行動" = [
  {"タイプ" = "地域追加", id = "bridge", "名前" = "대교"},
  {"種類" = "マスター追加", id = "mina", "能力値" = {"戦闘力" = 2, "魔術" = 5}},
  {"タイプ" = "サーヴァント追加", id = "azure", "ｸﾗｽ" = "セイバー", "マスター" = "mina", \
"真名" = "척준경", "スキル" = {"勇猛" = "C"}, "ステータス" = {"筋力" = "A", "耐久" = "B", \
"敏捷" = "C", "魔力" = "D", "幸運" = "E", "宝具" = "B"}, "宝具" = [{id = "a", "名称" = "검", \
"真名" = "곡산", "形態" = "攻撃型", "ランク" = "B", "種別" = "対人", "HPダメージ" = 8}, {id = "b", \
"名称" = "갑옷", "真名" = "철", "形態" = "常時防御型", "ランク" = "E", \
"種類" = "通常", "数値" = 1}]},
  {"タイプ" = "シーン開始", "時間帯" = "昼"},
  {"タイプ" = "休息", "行動者" = "mina", "地域" = "bridge"},
]
"""


def actions(text, name="war.yaml"):
    return [record.action for record in parse_journal(name, text.encode()).journal.records]


def failure(text):
    with pytest.raises(LedgerError) as caught:
        actions(text)
    refusal = caught.value.refusals[0]
    return refusal.code, refusal.params.get("nearest"), caught.value.places[0]


def test_a_file_in_korean_or_japanese_is_the_english_one():
    fenced = f"이렇게 적었습니다\n```yaml\n{KOREAN}```\n"
    assert actions(KOREAN) == actions(fenced) == actions(JAPANESE, "war.toml") == actions(ENGLISH)


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("    마스터: mina", "    class: archer", ("duplicate_key", None, "war.yaml:9")),
        ("    마스터: mina", "    クラス: 弓兵", ("duplicate_key", None, "war.yaml:8")),
        ("    마스터: mina", "    타입: 휴식", ("duplicate_key", None, "war.yaml:6")),
        ("클래스:", "클라스:", ("unknown_field", "class", "war.yaml:8")),
        ("마스터: mina", "취미: 낚시", ("unknown_field", None, "war.yaml:9")),
        ("행운: E", "행운: F", ("bad_rank", None, "war.yaml:11")),
        ("랭크: E", "랭크: A", ("wrong_rank", None, "war.yaml:15")),
        ("타입: 휴식", "타입: 결투 시작", ("other_game_action", None, "war.yaml:17")),
    ],
)
def test_a_fault_is_found_on_its_line(old, new, expected):
    assert failure(KOREAN.replace(old, new)) == expected


def test_an_amendment_and_a_rule_change_take_them_too():
    more = (
        "  - {타입: 수정, 대상: 3, 패치: {클래스: 랜서, 능력치: {근력: B}}, 사유: x}\n"
        "  - {타입: 규칙 수정, 변경: {items: {box_tape: {가격: 9}}}, 적용 범위: 소급, 사유: x}\n"
    )
    amend, change = actions(KOREAN + more)[-2:]
    assert amend.patch == {"class": "lancer", "stats": {"strength": "B"}}
    assert change.changes == {"items": {"box_tape": {"price": 9}}}


def test_a_request_stays_strict_and_is_told_the_key():
    with pytest.raises(LedgerError) as caught:
        read(
            {"type": "add_servant", "클래스": "세이버"}, sheets.one_of(sheets.game_of(RULES).sheets)
        )
    assert caught.value.refusals[0].params == {"field": "클래스", "nearest": "class"}


def test_a_fields_key_is_found_in_any_language():
    assert [key_for({key: 1}, "deadline") for key in ("마감", "締切", "Deadline", "x")] == [
        "마감",
        "締切",
        "Deadline",
        "deadline",
    ]


@pytest.mark.parametrize(
    ("typed", "meant"),
    [("sabre", "saber"), ("work", "workshop"), ("클래스", None), ("banana", None), ("x", None)],
)
def test_only_what_is_close_is_suggested(typed, meant):
    assert nearest(typed, ["saber", "workshop", "mana"]) == meant


def servant(**fields):
    return source.parse("war.yaml", ENGLISH.encode()).data["actions"][2] | fields


def warnings(sheet, rules=RULES):
    checked = sheets.check(source.Loose(sheet), rules, Words())
    assert checked.ok
    return checked.warnings


def test_the_phantasm_stat_is_free_and_follows_from_the_best_phantasm():
    assert warnings(servant()) == []
    (other,) = warnings(servant(phantasms=servant()["phantasms"][1:]))
    assert "given as B" in other and "so is E" in other
    assert "has none" in warnings(servant(phantasms=[]))[0]


@pytest.mark.parametrize(
    ("madness", "phantasms", "warned"),
    [("B", 1, True), ("EX", 1, True), ("C+", 1, False), ("B", 2, False)],
)
def test_madness_with_only_released_phantasms_gets_a_warning(madness, phantasms, warned):
    sheet = servant(skills={"madness": madness}, phantasms=servant()["phantasms"][:phantasms])
    journal, _ = begin({"name": "w", "rules": "grail-cards"}, Stamp("gm"))
    action = read_action(source.Loose(sheet | {"master": None}), journal.game)
    receipt = Draft(journal, Stamp("gm")).add(action).view(Words())
    assert receipt.warnings == warnings(sheet) and bool(receipt.warnings) == warned


def test_a_true_name_within_the_public_name_gets_a_warning():
    assert "True Name" in warnings(servant(name="세이버 (척준경)"))[0]

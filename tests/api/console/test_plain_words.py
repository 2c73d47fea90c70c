"""The console's wording of everything in the catalogs that can reach a page."""

import re
import string

import pytest

from api.texts.plain_words import PlainWords
from domain.refusals import Refusal
from domain.rules.house import TABLES
from domain.rules.rule_set import shipped_names
from domain.wording import LANGUAGES, Words, catalog
from projections.games import resolve_rules
from tests.support.jargon import jargon

COMMAND_LINE = (
    *("serve.", "archive.", "phrase.waivable", "phrase.faulty_rule", "heading.id"),
    *("refusal.database_in_use", "refusal.port_in_use", "refusal.no_database"),
    *("refusal.no_postgres_extra", "refusal.bad_database_url", "refusal.unknown_database"),
    *("refusal.output_is_database", "refusal.foreign_database", "refusal.output_holds_more"),
    *("refusal.not_a_backup", "refusal.ambiguous_campaign", "refusal.not_as_expected"),
)
HTTP = ("console.api.", "refusal.bad_idempotency_key", "refusal.not_your_player")
# Whoever wrote a file or an expression must be told of its own keys.
WRITTEN_BY_HAND = (
    *("refusal.many_documents", "refusal.outside_fence", "refusal.entry_invalid"),
    *("refusal.no_extends", "refusal.fixed_key", "refusal.change_extends"),
    *("refusal.unknown_fact", "refusal.expression_syntax"),
    *("refusal.expression_value", "refusal.looping_macro", "refusal.slow_pattern"),
    *("refusal.bad_pattern", "webhook.discord_220001"),
)
UNSAID = ("term.", "spelling.", "plain.", "discord.", *COMMAND_LINE, *HTTP, *WRITTEN_BY_HAND)
FOR_PROGRAMS = re.compile(
    r"`|[a-z]_[a-z]|(?<!\w)--\w|(?<![\w:/])/[a-z]|Idempotency|If-Match|\d-\d\dT\d"
    r"|(?<![A-Za-z])(seq|ref|id|ID)(?![A-Za-z])"
)
ADDRESSES = re.compile(r"https?://\S*|ngrok")


def faults(words):
    def text(key):
        parts = string.Formatter().parse(words.template(key))
        return ADDRESSES.sub("", " ".join(literal for literal, *_ in parts))

    said = {key: text(key) for key in catalog("en") if not key.startswith(UNSAID)}
    english = re.compile(r"(?<![A-Za-z])[a-z]{2}") if words.language != "en" else FOR_PROGRAMS
    return {
        k: text for k, text in said.items() if FOR_PROGRAMS.search(text) or english.search(text)
    }


@pytest.mark.parametrize("language", LANGUAGES)
def test_nothing_that_can_reach_a_page_names_a_key_a_route_or_a_flag(language):
    assert faults(PlainWords(language)) == {}
    for_programs = faults(Words(language))
    assert {"refusal.conflicts", "refusal.no_route", "warning.near_miss"} <= for_programs.keys()


def test_a_plain_wording_needs_no_parameter_that_the_other_lacks():
    def names(key):
        return {name for _, name, _, _ in string.Formatter().parse(catalog("en")[key])} - {None}

    replaced = [key for key in catalog("en") if f"plain.{key}" in catalog("en")]
    assert [key for key in replaced if not names(f"plain.{key}") <= names(key)] == []
    own = {key for key in catalog("en") if re.match(r"plain\.(?!part\.)", key)}
    assert own - {f"plain.{key}" for key in replaced} == {
        "plain.phrase.quoted",
        "plain.phrase.this_field",
    }


@pytest.mark.parametrize(
    ("code", "params", "expected"),
    [
        ("missing_field", {"field": "region"}, "“지역” 항목을 채워 주세요."),
        ("missing_field", {"field": "$"}, "“입력란”"),
        (
            "out_of_range",
            {"field": "extras.turns.least", "low": 0, "high": 5},
            "“최소” 값은 0 이상",
        ),
        ("out_of_range", {"field": "saber", "low": 0, "high": 5}, "“푸른 기사” 값은"),
        ("choose_one", {"field": "target", "choices": ["saber"]}, ": 푸른 기사."),
        ("choose_one", {"field": "class", "choices": ["saber"]}, ": 세이버."),
        ("choose_one", {"field": "target", "choices": ["agility", "mana"]}, ": 민첩, 마력."),
        ("other_move_awaited", {"choices": ["take_turn", "pass_turn"]}, "턴 시작, 차례 넘김"),
        ("top_rank", {"target": "instinct", "rank": "A"}, "직감"),
        ("skill_needs", {"skill": "rune_magic", "field": "origin", "value": "norse"}, "북유럽"),
        ("unknown_id", {"id": "sabre", "role": "servant", "nearest": "saber"}, "“푸른 기사”"),
        ("already_void", {"seq": 4, "by": 9}, "#4는 이미 #9에서 무효 처리되었습니다."),
        ("conflicts", {"count": 2, "seqs": [5, 7]}, "2건(#5, #7)"),
        ("no_extends", {"choices": ["grail-dice"]}, "grail-dice"),
        ("not_removable", {"value": "skills.instinct"}, "“직감: 판정에서"),
        ("not_removable", {"value": "command_spells.count"}, "“마스터의 령주는 3획입니다”"),
    ],
)
def test_a_refusal_names_labels_terms_and_sentences(code, params, expected):
    words = PlainWords("ko")
    words.rules = resolve_rules("grail-cards")
    assert expected in words.knowing({"saber": "푸른 기사"}, {}).refusal(Refusal(code, params))


@pytest.mark.parametrize("name", shipped_names())
def test_every_value_of_every_rule_has_a_label(name):
    rules, words = resolve_rules(name), PlainWords("ja")
    values = [(rule, rules.parameter(rule)) for rule in rules.basis]
    shown = [
        words.value(rule.rpartition(".")[2], value)
        for rule, value in values
        if rule.partition(".")[0] not in TABLES
    ]
    assert jargon(" ".join(shown)) == {}


def test_bot_authors_are_still_told_the_key():
    assert "`region`" in Words("ko").refusal(Refusal("missing_field", {"field": "region"}))


def test_voiding_is_not_called_cancelling():
    assert [Words(each).term("action", "void") for each in ("ko", "ja")] == ["무효 처리", "無効化"]

"""Every language says all that English says, and its terms read into one id each."""

import string
from collections import defaultdict

import pytest

from domain.input.spelling import bare
from domain.rules.rule_set import shipped_names
from domain.wording import LANGUAGES, Words, catalog, keyword
from projections.games import resolve_rules
from tests.support.server import ROOT

ONLY_SHOWN = ("term.field.", "term.menu.", "term.author.", "term.parameter.")
TRANSLATIONS = [language for language in LANGUAGES if language != "en"]


def texts(value):
    return [value] if isinstance(value, str) else value


def placeholders(value):
    return {
        (name, vocabulary)
        for text in texts(value)
        for _, name, vocabulary, _ in string.Formatter().parse(text)
        if name is not None
    }


@pytest.mark.parametrize("language", TRANSLATIONS)
def test_a_language_has_the_keys_of_english(language):
    assert catalog(language).keys() == catalog("en").keys()


@pytest.mark.parametrize("language", TRANSLATIONS)
def test_a_language_has_the_placeholders_of_english(language):
    english = catalog("en")
    differing = [
        key
        for key, value in catalog(language).items()
        if key in english and placeholders(value) != placeholders(english[key])
    ]
    assert differing == []


def test_no_spelling_stands_for_two_ids():
    meanings = defaultdict(set)
    for language in LANGUAGES:
        for key, value in catalog(language).items():
            if key.startswith("term.") and not key.startswith(ONLY_SHOWN):
                _, vocabulary, term_id = key.split(".", 2)
                for spelling in [term_id, *texts(value)]:
                    assert bare(spelling), key
                    meanings[vocabulary, bare(spelling)].add(term_id)
    assert {spelling: ids for spelling, ids in meanings.items() if len(ids) > 1} == {}


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("name", shipped_names())
def test_every_shipped_rule_has_a_sentence(name, language):
    rules = resolve_rules(name)
    words = Words(language)
    assert rules.basis
    assert [rule for rule in rules.basis if rules.sentence(rule, words) in ("", rule)] == []


@pytest.mark.parametrize(
    ("text", "vocabulary", "expected"),
    [
        ("단독 행동", "skill", "independent_action"),
        ("단독행동", "skill", "independent_action"),
        ("仕切り直し", "skill", "disengage"),
        ("대군 보구", "scale", "anti_army"),
        ("対軍", "scale", "anti_army"),
        ("剣士", "class", "saber"),
        ("ｾｲﾊﾞｰ", "class", "saber"),
        ("질서 선", "alignment", "lawful_good"),
        ("秩序・善", "alignment", "lawful_good"),
        ("영주", "account", "command_spells"),
        ("휴식", "action", "rest"),
        ("휴식", "activity", "outing"),
        ("아니오", "boolean", "false"),
        ("はい", "boolean", "true"),
    ],
)
def test_a_term_reads_into_its_id(text, vocabulary, expected):
    assert keyword(text, vocabulary) == expected


def test_the_first_spelling_is_shown():
    assert Words("ko").term("activity", "outing") == "외출"
    assert Words("ja").term("class", "saber") == "セイバー"


def test_every_refusal_is_named_in_a_test():
    """Clients rely on a code, and one that no test names could change or die unnoticed."""
    tests = "".join(path.read_text(encoding="utf-8") for path in (ROOT / "tests").rglob("*.py"))
    codes = {key.removeprefix("refusal.") for key in catalog("en") if key.startswith("refusal.")}
    assert {code for code in codes if f'"{code}"' not in tests} == set()

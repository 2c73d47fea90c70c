import sys
import unicodedata

import pytest

from domain.input.spelling import bare, nearest


@pytest.mark.parametrize(
    ("written", "compared"),
    [
        ("Medea🩷", "medea"),  # Unicode 15
        ("Medea\U0001ccd6", "medea"),  # Unicode 16, which folds it into an A
        ("Medea\ua7cb", "medea"),  # a capital of Unicode 16, whose small letter is old
        ("Medea😀", "medea😀"),
        ("Ｍｅ・ｄｅａ !", "medea"),
        (unicodedata.normalize("NFD", "척 준경"), "척준경"),
    ],
)
def test_only_unicode_14_counts(written, compared):
    assert bare(written) == compared


@pytest.mark.skipif(unicodedata.unidata_version != "14.0.0", reason="needs Python 3.11's tables")
def test_the_tables_are_those_of_unicode_14():
    everything = "a".join(map(chr, range(sys.maxunicode + 1)))
    folded = unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", everything).casefold())
    assert bare(everything) == "".join(c for c in folded if unicodedata.category(c)[0] not in "PZC")


def test_the_nearest_is_found_letter_by_letter():
    assert nearest("대마럭", ["전투 속행", "대마력", "마술"]) == "대마력"
    assert nearest("x", []) is None

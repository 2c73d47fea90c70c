"""A stored war with all five house tables. Never regenerate it: its draws must stay as they fell.

Row n of its die adds 10 ** (n - 1) to `luck.drawn`.
"""

from pathlib import Path

from replays import open_journal

STORED = Path(__file__).with_name("v1") / "house-rules.jsonl"


def test_its_draws_fall_as_they_did():
    outcomes = open_journal(STORED).present.outcomes()
    drawn = [
        (o.seq, n.character, n.params["row"])
        for o in outcomes
        for n in o.notices
        if n.code == "drew"
    ]
    assert drawn == [
        *((15, "seoyeon", 5), (15, "seoyeon", 3), (15, "azure", 6)),  # one prayer, three draws
        *((16, "azure", 3), (16, "crimson", 2)),  # a battle that was amended
        *((18, "elise", 6), (18, "elise", 3), (18, "violet", 3)),  # a prayer that was inserted
        (17, "violet", 6),  # by a rule that was adopted backward
        (21, "elise", 4),  # at a scene's end
    ]


def test_its_balances_are_as_they_were():
    characters = open_journal(STORED).present.document()["characters"]
    fields = ("accounts", "marks", "mana", "secrecy", "sanctions")
    # A prayer and upkeep cost 5 mana each. The battle's 4 in secrecy were made 40, a sanction.
    assert {key: tuple(map(each.get, fields)) for key, each in characters.items()} == {
        "seoyeon": ({"luck.drawn": 10_100, "fame": 2}, {"base": "school"}, 25, 200, 0),
        "azure": ({"오염도": 9, "luck.drawn": 100_100, "fame": 2}, {"wanted": ""}, 75, 160, 1),
        "minjun": ({"luck.drawn": 0, "fame": 2}, {}, 30, 200, 0),
        "crimson": ({"오염도": 9, "luck.drawn": 10, "fame": 2}, {"wanted": ""}, 75, 160, 1),
        "elise": ({"luck.drawn": 101_100, "fame": 2}, {"base": "temple"}, 25, 200, 0),
        "violet": ({"오염도": 1, "luck.drawn": 100_100, "fame": 2}, {"base": "forest"}, 75, 200, 0),
    }

"""One action of each type, for the API's documentation. In this order they make a session."""

from domain.values import Json

_STATS = {"hit": 8, "evade": 8, "fate": 7, "spirit": 7}
_CARD = {"name": "灯符「宵の提灯」", "type": "normal", "hit": 20, "hp": 10, "beauty": 6}
_SIDES = [{"duelists": ["akari"]}, {"duelists": ["shizuku"]}]

EXAMPLES: tuple[Json, ...] = (
    {"type": "add_duelist", "id": "akari", "stats": _STATS, "cards": [_CARD]},
    {"type": "add_duelist", "id": "shizuku", "npc": True, "stats": _STATS},
    {"type": "start_scene"},
    {"type": "start_duel", "sides": _SIDES},
    {"type": "declare_cards", "actor": "akari", "count": 1},
    {"type": "declare_cards", "actor": "shizuku", "count": 0},
    {"type": "roll_order", "actor": "akari", "roll": [6, 5]},
    {"type": "roll_order", "actor": "shizuku", "roll": [2, 3]},
    {"type": "take_turn", "actor": "akari"},
    {"type": "activate_card", "actor": "akari", "card": _CARD["name"]},
    {"type": "attack", "actor": "akari", "targets": [{"target": "shizuku", "damage": 30}]},
    {"type": "end_duel"},
    {"type": "end_session", "success": True},
    {"type": "raise_stat", "actor": "akari", "stat": "hit", "points": 3},
    {"type": "strengthen_card", "actor": "akari", "card": _CARD | {"hit": 25}},
    {"type": "add_card", "actor": "akari", "card": _CARD | {"name": "灯符「朝焼け」"}},
    {
        "type": "rebuild_card",
        "actor": "akari",
        "replaces": _CARD["name"],
        "card": _CARD | {"type": "bug"},
        "leave": True,
    },
    {
        "type": "adjust",
        "character": "akari",
        "account": "experience",
        "amount": 1,
        "reason": "Style",
    },
    {"type": "disclose", "to": ["akari"], "text": "The lake is frozen."},
    {"type": "publish"},
    {"type": "end_campaign", "reveal": True},
)

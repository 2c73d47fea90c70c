"""One action of each type, for the API's documentation. In this order they make a small war."""

from domain.values import Json

_STATS = {"strength": "A", "endurance": "B", "agility": "D", "mana": "C", "luck": "E"}

EXAMPLES: tuple[Json, ...] = (
    {"type": "add_region", "id": "bridge", "name": "대교", "exposure": "normal"},
    {"type": "add_npc", "id": "florist", "name": "꽃집 주인"},
    {"type": "add_master", "id": "seoyeon", "name": "한서연", "backgrounds": ["student"]},
    {
        "type": "add_servant",
        "id": "azure",
        "class": "saber",
        "master": "seoyeon",
        "true_name": "Roland",
        "stats": _STATS,
        "skills": {"bravery": "C"},
        "phantasms": [
            {
                "id": "horn",
                "title": "The Last Call",
                "true_name": "Olifant",
                "form": "attack",
                "scale": "anti_army",
                "rank": "B",
                "hp_damage": 8,
            }
        ],
    },
    {
        "type": "add_servant",
        "id": "crimson",
        "class": "archer",
        "true_name": "Jumong",
        "keywords": ["egg", "turtles"],
        "stats": _STATS,
    },
    {"type": "start_scene", "phase": "night"},
    {"type": "scout", "actor": "seoyeon", "region": "bridge", "found": ["crimson"]},
    {"type": "command_spell", "actor": "seoyeon", "kind": "bind", "trust_to": "max"},
    {
        "type": "battle",
        "region": "bridge",
        "turns": 12,
        "sides": [{"front": ["azure"], "back": ["seoyeon"]}, {"front": ["crimson"]}],
        "winner": "azure",
        "phantasms": [{"actor": "azure", "phantasm": "horn"}],
        "blows": [{"from": "azure", "to": "crimson", "exchanges": 6, "hp_damage": 38}],
    },
    {"type": "rest", "actor": "azure"},
    {"type": "feed", "actor": "crimson", "region": "bridge", "victims": 2, "mana_gained": 10},
    {"type": "hear_rumor", "actor": "seoyeon", "subject": "crimson", "source": "florist"},
    {"type": "guess_keyword", "actor": "seoyeon", "subject": "crimson", "guess": "egg"},
    {"type": "guess_name", "actor": "crimson", "subject": "azure", "guess": "Roland"},
    {"type": "reveal_name", "actor": "crimson", "to": "azure"},
    {"type": "use_phantasm", "actor": "azure", "phantasm": "horn"},
    {
        "type": "adjust",
        "character": "seoyeon",
        "account": "merit",
        "amount": 9,
        "reason": "A quest",
    },
    {"type": "spend_merit", "actor": "seoyeon", "use": "restore_luck"},
    {"type": "buy_item", "actor": "seoyeon", "item": "box_tape"},
    {"type": "use_item", "actor": "seoyeon", "item": "box_tape"},
    {"type": "buy_item", "actor": "seoyeon", "item": "giant_belt"},
    {"type": "sell_item", "actor": "seoyeon", "item": "giant_belt"},
    {"type": "start_scene", "phase": "day"},
    {
        "type": "daily_life",
        "actor": "seoyeon",
        "activity": "study",
        "reward": "experience",
    },
    {"type": "spend_experience", "actor": "seoyeon", "upgrade": "luck"},
    {"type": "dissolve_contract", "actor": "azure"},
    {"type": "start_scene", "phase": "night"},
    {"type": "form_contract", "master": "seoyeon", "servant": "crimson"},
    {"type": "disclose", "to": ["seoyeon"], "text": "Someone has been following you."},
    {"type": "publish", "public_note": "The bridge is closed for repairs."},
    {"type": "end_campaign", "winners": ["seoyeon", "crimson"], "reveal": True},
)

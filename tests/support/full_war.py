"""A war at full size: 14 characters, 12 regions and 20 scenes, with long names.

`server.create(full_war())` founds it. Scene 20 has just begun, and nobody has acted in it.
"""

from tests.support import scenarios

SCENES = 20
REGIONS = {  # each with those before it that it adjoins
    "school": ("호무라바라 학원 구교사", []),
    "market": ("미야마초 마운트 상점가", ["school"]),
    "bridge": ("후유키 대교", ["market"]),
    "temple": ("엔조산 류도사 뒤편 묘지", ["school"]),
    "forest": ("아인츠베른 성이 있는 교외의 숲", ["temple"]),
    "park": ("신토 중앙공원 화재 터", ["bridge"]),
    "church": ("언덕 위의 코토미네 교회", ["park"]),
    "harbor": ("冬木港コンテナターミナル倉庫街", ["bridge", "park"]),
    "hotel": ("冬木ハイアットホテル最上階", ["park"]),
    "river": ("미온강 하구 해변 공원", ["bridge", "harbor"]),
    "mansion": ("서양식 저택이 늘어선 언덕길", ["school", "market"]),
    "station": ("신토 역 앞 센터 빌딩 옥상", ["hotel", "church", "park"]),
}
TEAMS = [  # the Master, the Servant, its class and its True Name
    (("seoyeon", "한서연"), ("azure", "푸른 갑주를 두른 방랑 기사"), "saber", "롤랑"),
    (("minjun", "강민준"), ("crimson", "붉은 망토의 백발백중 사수"), "archer", "주몽"),
    (("elise", "엘리즈 드 모로 아인츠베른"), ("violet", "보랏빛 안개의 마녀"), "caster", "키르케"),
    (("doyun", "백도윤"), ("ashen", "달 없는 밤의 잿빛 그림자"), "assassin", "형가"),
    (("sayo", "西園寺小夜子"), ("jade", "翡翠の長槍を携えた戦乙女"), "lancer", "ブリュンヒルデ"),
    (("haneul", "남궁하늘"), ("golden", "황금 전차를 모는 정복자"), "rider", "람세스 2세"),
    (
        ("kirill", "キリル・アレクサンドロヴィチ"),
        ("black", "검은 사슬의 광전사"),
        "berserker",
        "여포",
    ),
]
MASTERS = [master for (master, _), *_ in TEAMS]
SERVANTS = [servant for _, (servant, _), *_ in TEAMS]
NAMES = dict(member for team in TEAMS for member in team[:2])


def full_war(scenes=SCENES, **settings):
    actions = [*_regions(), *_cast()]
    for number in range(1, scenes + 1):
        actions.append({"type": "start_scene", "phase": "day" if number % 2 else "night"})
        actions += _scene(number) if number < scenes else ()
    return {"name": "후유키 제8차 성배전쟁", "rules": "grail-cards", "actions": actions} | settings


def _regions():
    for key, (name, adjacent) in REGIONS.items():
        yield {"type": "add_region", "id": key, "name": name, "adjacent": adjacent}


def _cast():
    sample = scenarios.load("fuyuki.yaml")["actions"]
    sheets = {action["id"]: action for action in sample if action["type"] == "add_servant"}
    for (master, called), (servant, name), kind, true_name in TEAMS:
        yield {"type": "add_master", "id": master, "name": called}
        sheet = sheets.get(servant) or {
            "type": "add_servant",
            "stats": dict.fromkeys(("strength", "endurance", "agility", "mana", "luck"), "C"),
        }
        own = {"id": servant, "name": name, "class": kind, "true_name": true_name}
        yield sheet | own | {"master": master}


def _scene(number):
    """Two teams meet, and fight if it is night. The rest scout alone, work or rest."""
    places, count = list(REGIONS), len(TEAMS)
    one = number % count
    other = (one + 1 + number // count) % count
    region = places[number * 5 % len(places)]
    for n, (master, servant) in enumerate(zip(MASTERS, SERVANTS, strict=True)):
        elsewhere = places[(number * 5 + 1 + n) % len(places)]
        if n in (one, other):
            met = [MASTERS[one + other - n], SERVANTS[one + other - n]]
            yield {"type": "scout", "actor": master, "region": region, "found": met}
            yield {"type": "scout", "actor": servant, "region": region, "found": met[1:]}
            continue
        if (number + n) % 3:
            yield {"type": "scout", "actor": master, "region": elsewhere}
        else:
            yield {"type": "daily_life", "actor": master, "activity": "work", "region": elsewhere}
        if (number + n) % 11:
            yield {"type": "rest", "actor": servant, "region": elsewhere}
        else:
            yield {"type": "feed", "actor": servant, "region": elsewhere, "victims": 2}
    if number % 2 == 0 or number % 7 == 3:
        yield _battle(number, region, one, other)


def _battle(number, region, one, other):
    first, second = SERVANTS[one], SERVANTS[other]
    return {
        "type": "battle",
        "ref": f"battle-{number}",
        "region": region,
        "turns": 9 + number % 4,
        "sides": [{"front": [SERVANTS[n]], "back": [MASTERS[n]]} for n in (one, other)],
        "winner": first,
        "blows": [
            {"from": first, "to": second, "exchanges": 5, "hp_damage": 18 + number},
            {"from": second, "to": first, "exchanges": 4, "hp_damage": 12},
        ],
    }

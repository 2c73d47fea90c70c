"""A seeded generator of random wars, for property tests and benchmarks."""

import itertools
from random import Random

from domain.grail.sheets import STATS
from domain.refusals import RefusedError
from replays.files import campaigns
from replays.journal.decoding import read_action
from replays.journal.drafts import Draft
from replays.journal.entries import Stamp

CLASSES = ("saber", "archer", "lancer", "rider", "caster", "assassin", "berserker")
SKILLS = ("golden_rule", "independent_action", "clairvoyance", "mana_reactor", "instinct")
REGIONS = [f"r{n}" for n in range(6)]
BUILDS = (
    {"form": "attack", "scale": "anti_unit", "rank": "D", "hp_damage": 4},
    {"form": "attack", "scale": "anti_army", "rank": "C", "hp_damage": 6},
    {"form": "army", "rank": "D", "units": [{"hp_damage": 1, "hp": 1}]},
    {"form": "field", "rank": "D", "traits": [{"trait": "attack", "rank": 2, "kind": "magic"}]},
    {"form": "passive_attack", "rank": "E", "kind": "normal", "amount": 1},
)
# A share of 12% battles, 25% scouting and 20% daily life, once the refused ones are dropped.
WEIGHTS = {
    "battle": 15,
    "scout": 30,
    "daily_life": 24,
    "rest": 6,
    "feed": 3,
    "hear_rumor": 7,
    "guess": 8,
    "spend_experience": 6,
    "spend_merit": 2,
    "trade": 9,
    "command_spell": 2,
    "adjust": 5,
    "show": 2,
    "contract": 2,
}
STORY = {"give": 4, "mission": 3, "revise": 3, "rename": 2, "retire": 1, "npc_sheet": 1}


class WarMaker:
    """Proposes actions, most of them legal. In a `deadly` war characters fall.

    With `story`, the GM also awards, revises, renames and retires, and characters give.
    """

    def __init__(self, seed, teams=7, rules="grail-cards", deadly=False, story=None):
        self.random = Random(seed)
        self.weights = WEIGHTS | STORY if (deadly if story is None else story) else WEIGHTS
        self.teams, self.deadly = teams, deadly
        self.head = {"name": f"War {seed}", "rules": rules}
        journal, _ = campaigns.begin(self.head, Stamp("generator"))
        self.game, self.draft = journal.game, Draft(journal, Stamp("generator"))

    def attempts(self):
        """Endless pairs of an action and whether the rules accept it after those before."""
        for action in itertools.chain(self.set_up(), iter(self.propose, None)):
            try:
                self.draft.add(read_action(action, self.game))
            except RefusedError:
                yield action, False
            else:
                yield action, True

    def actions(self, count):
        return list(itertools.islice((a for a, accepted in self.attempts() if accepted), count))

    def set_up(self):
        pick = self.random
        for n, region in enumerate(REGIONS):
            exposure = {0: "none", 1: "secluded"}.get(n, "normal")
            yield {
                "type": "add_region",
                "id": region,
                "exposure": exposure,
                "adjacent": REGIONS[:n][-1:],
            }
        yield {"type": "add_npc", "id": "npc"}
        for n in range(self.teams):
            yield {"type": "add_master", "id": f"m{n}", "backgrounds": ["student"], "groups": ["g"]}
            yield {
                "type": "add_servant",
                "id": f"s{n}",
                "master": f"m{n}",
                "class": CLASSES[(n + 3) % len(CLASSES)],
                "true_name": f"name{n}q",
                "keywords": [f"key{n}a", f"key{n}b"],
                "secret": f"secret{n}q",
                "lineage": "dragon",
                "workshop": pick.choice(REGIONS),
                "max_mana": 200,
                "stats": dict(zip(STATS, pick.sample("ABCDE", 5), strict=True)),
                "skills": {skill: pick.choice("CDE") for skill in pick.sample(SKILLS, 3)},
                "phantasms": [
                    {"id": f"p{k}", "title": f"title{n}x{k}", "true_name": f"np{n}x{k}", **build}
                    for k, build in enumerate(pick.sample(BUILDS, 2))
                ],
            }
        yield {"type": "start_scene", "phase": "day"}

    @property
    def war(self):
        return self.draft.fold.state

    def someone(self, role=None, idle=False):
        everyone = [c for c in self.war.characters.values() if role in (None, c.role)]
        fit = [c for c in everyone if not c.fallen and not (idle and c.id in self.war.now.acted)]
        return self.random.choice(fit or everyone).id

    def propose(self):
        war = self.war
        idle = [c for c in war.characters.values() if not c.fallen and c.id not in war.now.acted]
        if len(idle) <= self.teams // 3 or self.random.random() < 0.01:
            return {"type": "start_scene", "phase": "day" if war.now.phase == "night" else "night"}
        kind = self.random.choices(list(self.weights), list(self.weights.values()))[0]
        return getattr(self, kind)(self.random)

    def battle(self, pick):
        war = self.war
        present = [c for c in war.characters.values() if not c.fallen and c.id not in war.now.away]
        count = pick.choice((2, 3, 4, 4, 4, 5, 6))
        if len(present) < count:
            return self.rest(pick)
        fighters = pick.sample(present, count)
        sides = 3 if count > 4 and pick.random() < 0.3 else 2
        rows = [[c.id for c in fighters[n::sides]] for n in range(sides)]
        depth = [pick.choice((1, 1, 2)) for _ in rows]
        fronts = [row[0] for row in rows]
        users = [c.id for c in fighters if c.is_servant and pick.random() < 0.4]
        masters = [war.partners[u] for u in users if u in war.partners and pick.random() < 0.1]
        return {
            "type": "battle",
            "region": pick.choice(REGIONS),
            "turns": pick.randint(3, 16),
            "sides": [{"front": r[:d], "back": r[d:]} for r, d in zip(rows, depth, strict=True)],
            "winner": pick.choice(fronts),
            "magic": pick.random() < 0.5,
            "blows": [self.blow(pick, *pair) for pair in itertools.permutations(fronts, 2)][:2],
            "phantasms": [{"actor": user, "phantasm": pick.choice(("p0", "p1"))} for user in users],
            "command_spells": [
                {"actor": master, "kind": pick.choice(("empower", "guard", "retreat"))}
                for master in masters
            ],
        }

    def blow(self, pick, attacker, target):
        hp = self.war.characters[target].balances["hp"]
        most = 20 if self.deadly else max(0, min(20, hp - 1))
        return {
            "from": attacker,
            "to": target,
            "exchanges": pick.randint(1, 5),
            "hp_damage": pick.randint(0, most),
            "mana_damage": pick.randint(0, 4),
        }

    def scout(self, pick):
        methods = ("direct",) * 8 + ("search", "residue", "pursuit", "clairvoyance")
        others = (self.someone() for _ in range(pick.choice((0, 1, 2, 2, 2, 3))))
        return {
            "type": "scout",
            "actor": self.someone(idle=True),
            "region": pick.choice(REGIONS),
            "method": pick.choice(methods),
            "found": [other for other in others if other not in self.war.now.away],
        }

    def daily_life(self, pick):
        actor, subject = self.someone(idle=True), self.someone("servant")
        company = [self.war.partners.get(actor, "npc")]
        change = pick.choice((-2, -1, 1, 2))
        return {"type": "daily_life", "actor": actor} | pick.choice(
            (
                {
                    "activity": "study",
                    "reward": pick.choice(("experience", "lore")),
                    "subject": subject,
                },
                {"activity": "work"},
                {"activity": "work", "region": pick.choice(REGIONS)},
                {"activity": "chores", "reward": "item"},
                {"activity": "chores", "reward": "rumor", "subject": subject},
                {"activity": "outing", "companions": company, "trust_change": change},
                {"activity": "romance", "companions": ["npc"], "trust_change": change},
                {"activity": "mission"},
            )
        )

    def rest(self, pick):
        return {"type": "rest", "actor": self.someone(idle=True)}

    def feed(self, pick):
        return {
            "type": "feed",
            "actor": self.someone("servant", idle=True),
            "region": pick.choice(REGIONS),
            "victims": pick.randint(1, 3),
            "mana_gained": pick.randint(20, 120),
        }

    def hear_rumor(self, pick):
        return {"type": "hear_rumor", "actor": self.someone(), "subject": self.someone()}

    def guess(self, pick):
        subject, kind = self.someone("servant"), pick.choice(("guess_name", "guess_keyword"))
        right = f"name{subject[1:]}q" if kind == "guess_name" else f"key{subject[1:]}a"
        guess = pick.choice((right, "nobody"))
        return {"type": kind, "actor": self.someone(), "subject": subject, "guess": guess}

    def spend_experience(self, pick):
        upgrade = pick.choice(("hp", "hp", "mana", "luck"))
        return {"type": "spend_experience", "actor": self.someone(), "upgrade": upgrade}

    def spend_merit(self, pick):
        return {"type": "spend_merit", "actor": self.someone("servant"), "use": "plus"}

    def trade(self, pick):
        kind = pick.choice(("buy_item", "buy_item", "use_item", "sell_item"))
        item = pick.choice(("box_tape", "box_tape", "guard_charm", "cat_claw"))
        return {"type": kind, "actor": self.someone("master"), "item": item}

    def command_spell(self, pick):
        spell = pick.choice(
            ({"kind": "guard"}, {"kind": "restore"}, {"kind": "bind", "trust_to": "min"})
        )
        return {"type": "command_spell", "actor": self.someone("master"), **spell}

    def adjust(self, pick):
        return {
            "type": "adjust",
            "character": self.someone(),
            "account": pick.choice(("merit", "experience", "secrecy", "funds", "mana")),
            "amount": pick.randint(-3, 9),
            "reason": "The GM's award",
        }

    def show(self, pick):
        actor = self.someone("servant")
        if pick.random() < 0.3:
            return {"type": "reveal_name", "actor": actor, "to": self.someone("servant")}
        return {"type": "use_phantasm", "actor": actor, "phantasm": "p0"}

    def contract(self, pick):
        free = [c for c in self.war.characters.values() if c.id not in self.war.partners]
        pair = {c.role: c.id for c in pick.sample(free, len(free)) if not c.fallen}
        if len(pair) == 2:
            return {"type": "form_contract", **pair}
        return {"type": "dissolve_contract", "actor": self.someone(idle=True)}

    def give(self, pick):
        actor = self.war.characters[self.someone("master")]
        gift = {"type": "give", "actor": actor.id, "to": self.someone(), "amount": 1}
        if items := list(actor.items()):
            return gift | {"account": "items", "item": pick.choice(items)}
        return gift | {"account": "funds"}

    def mission(self, pick):
        award = {"funds": pick.randint(0, 3), "item": pick.choice(("guard_charm", "cat_claw"))}
        reward = pick.choice(({"award": award}, {"award": {"merit": 2}}, {"reward": "experience"}))
        actor = self.someone("master", idle=True)
        return {"type": "daily_life", "actor": actor, "activity": "mission"} | reward

    def revise(self, pick):
        character = self.someone()
        patches = [
            {"max_hp": pick.choice((None, 40, 120))},
            {"name": f"Named {pick.randint(0, 9)}"},
        ]
        if self.war.characters[character].is_servant:
            patches += [
                {"stats": {pick.choice(STATS): pick.choice("ABCDE")}},
                {"skills": {pick.choice(SKILLS): pick.choice((None, "E", "C"))}},
                {"true_name": f"other{character[1:]}q", "keywords": []},
                {"class": "caster", "workshop": pick.choice(REGIONS)},
            ]
        else:
            patches.append({"stats": {"luck": pick.randint(0, 5)}, "npc": pick.random() < 0.2})
        revision = {"type": "revise_sheet", "character": character, "patch": pick.choice(patches)}
        return revision | {"reason": "A twist", "waive": ["servants.stat_points"]}

    def rename(self, pick):
        named = pick.choice(({"character": self.someone()}, {"region": pick.choice(REGIONS)}))
        return {"type": "rename", "name": f"Named {pick.randint(0, 9)}"} | named

    def retire(self, pick):
        if not self.deadly or pick.random() < 0.7:
            return self.rename(pick)
        return {"type": "retire", "character": self.someone(), "reason": "Its player has left"}

    def npc_sheet(self, pick):
        return {"type": "add_master", "id": "npc", "npc": True, "max_hp": pick.randint(20, 60)}


def random_war(seed, count, **options):
    """A campaign file's content with that many actions."""
    maker = WarMaker(seed, **options)
    return maker.head | {"actions": maker.actions(count)}

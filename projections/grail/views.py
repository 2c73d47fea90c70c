"""What a team's intel shows of the others, and the war as far as the team knows it."""

from collections.abc import Collection, Sequence, Set

from msgspec.structs import replace

from domain.grail.rules import GrailRules
from domain.grail.sheets import AddServant, Phantasm
from domain.values import Json
from domain.wording import Words
from projections.engine.answers import GradedDossier, RegionView
from projections.engine.mechanics import only
from projections.engine.state import Fact
from projections.grail import dossiers
from projections.grail.standings import PhantasmExcerpt
from projections.grail.state import Character, Scene, War


def dossier(
    war: War, rules: GrailRules, subject: Character, observers: Sequence[Character]
) -> Json:
    """From the sheet as it was written: what was bought since is for its own team to know."""
    grades = dossiers.grades(observers, subject.id, rules)
    shown = dossiers.fields(subject, rules, 0, best := dossiers.best_of(grades))
    opened = dossiers.texts(subject, rules, grades).items()
    if texts := {track: told for track, written in opened if (told := _to_last_text(written))}:
        shown["dossier"] = texts
    if isinstance(sheet := subject.sheet, AddServant):
        if grades["workshop"] and sheet.workshop:
            shown["workshop"] = sheet.workshop
        facts = war.public.union(*(observer.known for observer in observers))
        shown |= _names(sheet, facts, dossiers.opens_phantasms(rules, best))
    return shown


def graded_dossier(
    war: War, rules: GrailRules, subject: Character, observers: Sequence[Character], words: Words
) -> GradedDossier:
    held = dossiers.grades(observers, subject.id, rules)
    best, texts = dossiers.best_of(held), dossiers.texts(subject, rules, held)
    grades: list[list[str]] = []
    for grade in range(1, best + 1):
        shown = dossiers.opened_at(subject, rules, grade)
        grades.append([words.format_field({key: shown[key]}, "shown") for key in shown])
        grades[-1] += (
            words.say("phrase.on_track", track=track, text=written[grade - 1])
            for track, written in texts.items()
            if len(written) >= grade and written[grade - 1].strip()
        )
    told = {"dossier", *dossiers.fields(subject, rules, 0, best)}
    whole = dossier(war, rules, subject, observers)
    return GradedDossier(grades, {key: whole[key] for key in whole if key not in told})


def _to_last_text(grades: tuple[str, ...]) -> tuple[str, ...]:
    """Blank grades at the end would tell that there is more to come."""
    return grades[: max((n for n, text in enumerate(grades, 1) if text.strip()), default=0)]


def _names(sheet: AddServant, facts: Collection[Fact], knows_all: bool) -> Json:
    phantasms = (_phantasm(sheet.id, phantasm, facts, knows_all) for phantasm in sheet.phantasms)
    known = {
        "true_name": (sheet.id, "true_name", "") in facts and sheet.true_name,
        "keywords": sorted(fact[2] for fact in facts if fact[:2] == (sheet.id, "keyword")),
        # By title, since even their order on the sheet is not known.
        "phantasms": sorted(
            map(PhantasmExcerpt.from_json, filter(None, phantasms)), key=lambda shown: shown.title
        ),
    }
    return {field: value for field, value in known.items() if value}


def _phantasm(owner: str, phantasm: Phantasm, facts: Collection[Fact], knows_all: bool) -> Json:
    if knows_all:
        return dossiers.whole(phantasm)
    fields = {"phantasm_title": "title", "phantasm_effect": "effect", "phantasm_name": "true_name"}
    known = [field for what, field in fields.items() if (owner, what, phantasm.id) in facts]
    return only(phantasm, "title", *known) if known else {}


def as_known(war: War, team: Set[str]) -> War:
    """The war with all that the team cannot know taken out, for checking its orders."""
    known, now = war.copy(), war.now
    known.partners = {one: other for one, other in war.partners.items() if one in team}
    known.now = Scene(
        phase=now.phase,
        at={key: region for key, region in now.at.items() if key in team},
        acted=now.acted & team,
        away=now.away & team,
        dissolved=now.dissolved & team,
        guesses={key: made for key, made in now.guesses.items() if key[0] in team},
    )
    for key, other in war.characters.items():
        if key not in team:
            known.characters[key] = Character(
                id=key,
                name=other.name,
                sheet=other.sheet,
                role=other.role,
                is_servant=other.is_servant,
                fallen=other.fallen,
            )
    return known


def regions(war: War, *, secrets: bool) -> list[RegionView]:
    shown = []
    for key, region in war.regions.items():
        view = RegionView(id=key, name=region.name, adjacent=sorted(war.adjacent[key]))
        if secrets:
            view = replace(view, tags=region.tags, exposure=region.exposure, notes=region.notes)
        shown.append(view)
    return shown

"""Writes the golden files anew: `python -m tests.messages.write`. Read them as a player would."""

import tomllib
from datetime import datetime
from pathlib import Path
from string import Template
from tempfile import TemporaryDirectory

from api.texts import markup
from api.texts.narration import Narrator
from api.texts.reports import Layout, Reporter
from domain.input.times import zone_of
from domain.wording import LANGUAGES, Words
from projections.views.viewers import Viewer
from replays import open_journal
from replays.files.journals import play_script
from replays.files.source import open_source
from replays.queries.perspective import Perspective

FOLDER = Path(__file__).parent
END = "  - {type: end_campaign, reveal: true, winners: [c_a]}\n"


def journal_of(story, language, more="  - {type: publish}\n"):
    names = tomllib.loads((FOLDER / "names.toml").read_text(encoding="utf-8"))
    own = {key: texts[LANGUAGES.index(language)] for key, texts in names.items()}
    text = Template((FOLDER / f"{story}.yaml").read_text(encoding="utf-8")).safe_substitute(own)
    with TemporaryDirectory() as folder:
        (file := Path(folder) / "story.yaml").write_text(text + more, encoding="utf-8")
        return open_journal(file)


def reporter_of(journal, language):
    narrator = Narrator(journal.present, Words(language), zone_of(journal.created.time_zone))
    return Reporter(journal, narrator, Layout()), narrator


def scenes(journal, language, *characters):
    names = journal.present.state.names()
    readers = [(names[own[0]], own) for own in characters]
    for number in range(journal.present.state.scene + 1):
        report = reporter_of(journal, language)[0].scene(number, readers)
        yield from report.public
        yield from (message.parts[0] for message in report.private)


def chat(journal, language, character, last):
    """The last events, each as a webhook's message."""
    (reporter, _), viewer = reporter_of(journal, language), Viewer(frozenset([character]))
    for seq, event in Perspective(journal, journal.present, [character], Words(language)).latest(
        last
    ):
        yield from markup.split(reporter.message(seq, event, viewer), "text")


def texts(language):
    war, duel = (journal_of(story, language) for story in ("war", "duel"))
    fight = play_script(open_source(FOLDER.parents[1] / "api/demo/bridge-battle.yaml"))[0]
    deadline, narrator = datetime.fromisoformat("2026-12-26T12:00Z"), reporter_of(war, language)[1]
    return {
        "war": scenes(war, language, ["c_a", "c_knight"], ["c_b"]),
        "battle": list(scenes(fight, language, ["minjun"]))[-2:],
        "duel": scenes(duel, language, ["c_a"]),
        "chat": [
            *chat(
                journal_of(
                    "war",
                    language,
                    "  - {type: start_scene, phase: day, deadline: 2026-12-31 21:00}\n",
                ),
                language,
                "c_a",
                3,
            ),
            *chat(duel, language, "c_a", 17),
            *(narrator.reminder(5, deadline, missing) for missing in ([], ["c_a", "c_knight"])),
        ],
        "ending": [
            "".join(reporter_of(ended, language)[0].scene(ended.present.state.scene, []).public)
            for ended in (journal_of(story, language, END) for story in ("war", "duel"))
        ],
    }


def golden(language):
    pages = texts(language).items()
    return {
        FOLDER / language / f"{name}.txt": "\n\n----\n".join(told) + "\n" for name, told in pages
    }


if __name__ == "__main__":
    for each in LANGUAGES:
        for path, text in golden(each).items():
            path.parent.mkdir(exist_ok=True)
            path.write_text(text, encoding="utf-8", newline="\n")

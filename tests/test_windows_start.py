"""The launcher's logic, around a stand-in for Python that installs nothing."""

import json
import os
import re
import shutil
import subprocess
import sys
import tomllib
from string import Formatter

import pytest

from tests.support.server import ROOT
from windows import start

GOOD = r".cp313-win_amd64.pyd 'C:\\Python313'"
REAL_PYTHON = sys.executable
SERVE = ["-I", "-m", "api", "serve", "--open"]
PYTHON = """#!/bin/sh
case "$2 $3" in
"-c import api") exit ${{BROKEN:-0}} ;;
"-c import discord") test -e "$0.discord"; exit ;;
-c*) printf '%s\\n' {answer}; exit {status} ;;
esac
(IFS='|'; echo "$*" >>"$CALLS")
case "$3" in
venv) /bin/rm -f "$5/bin/python.discord"; /bin/mkdir -p "$5/bin" && /bin/cp "$0" "$5/bin/python" ;;
pip) test -z "$OFFLINE" && case "$*" in *discord.py*) : >"$0.discord" ;; esac ;;
api) test -z "$ASKS" || {{ read -r line; echo "read $line"; }}; exit ${{SERVE_STATUS:-0}} ;;
esac
"""

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="the stand-in is a shell script")


def stand_in(path, answer=GOOD, status=0):
    path.write_text(PYTHON.format(answer=json.dumps(answer), status=status))
    path.chmod(0o755)
    return str(path)


@pytest.fixture
def root(tmp_path, monkeypatch):
    folder = tmp_path / "성배 (1) & 聖杯"
    for name in start.SOURCES:
        file = folder / name if "." in name else folder / name / "__init__.py"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.touch()
    shutil.copy(ROOT / "pyproject.toml", folder)
    monkeypatch.setattr(sys, "executable", stand_in(tmp_path / "first"))
    for name, value in {"PATH": tmp_path, "CALLS": tmp_path / "calls", "GRAIL_LANG": "en"}.items():
        monkeypatch.setenv(name, str(value))
    return folder


@pytest.fixture
def launch(tmp_path):
    """Gives the status, and the modules that were run."""

    def run(folder, *arguments):
        (log := tmp_path / "calls").write_text("")
        status = start.main(folder, arguments)
        run.calls = [line.split("|") for line in log.read_text(encoding="utf-8").splitlines()]
        return status, [call[2] for call in run.calls]

    return run


def test_it_sets_up_once_and_passes_arguments_on(root, launch):
    assert launch(root) == (0, ["venv", "pip", "api"])
    assert launch.calls[1][-3:] == ["-c", "constraints.txt", "."]
    assert launch.calls[2] == SERVE
    (root / "api/__pycache__").mkdir()
    (root / "api/__pycache__/left.pyc").touch()
    assert launch(root, "--db", "a & b.db") == (0, ["api"])
    assert launch.calls == [[*SERVE, "--db", "a & b.db"]]


def test_discord_is_added_when_it_is_first_asked_for(root, launch, monkeypatch):
    launch(root)
    with monkeypatch.context() as patch:
        patch.setenv("OFFLINE", "1")
        assert launch(root, "--discord") == (1, ["pip"])
        assert launch(root) == (0, ["api"])
    assert launch(root, "--discord") == (0, ["pip", "api"])
    assert launch(root, "--discord") == (0, ["api"])
    assert launch.calls == [[*SERVE, "--discord"]]
    (root / "api/new.py").touch()
    assert launch(root, "--discord") == (0, ["venv", "pip", "pip", "api"])


def test_the_server_can_ask_for_a_token_in_the_window(root, launch):
    launch(root, "--discord")
    (script := root / "windows/start.py").parent.mkdir()
    shutil.copy(start.__file__, script)
    command, settings = [REAL_PYTHON, "-I", script, "--discord"], os.environ | {"ASKS": "1"}
    assert b"read secret" in subprocess.check_output(command, env=settings, input=b"secret\n")


@pytest.mark.parametrize("file", ["constraints.txt", "api/__init__.py", "domain/new.toml"])
def test_it_sets_up_again_after_an_update(root, launch, file):
    launch(root)
    (root / file).write_text("new")
    assert launch(root) == (0, ["venv", "pip", "api"])


def test_it_sets_up_again_after_a_move(root, launch):
    launch(root)
    assert launch(root.rename(root.with_name("moved"))) == (0, ["venv", "pip", "api"])


def test_a_repair_that_was_cut_short_does_not_count(root, launch, monkeypatch, capsys):
    launch(root)
    with monkeypatch.context() as patch:
        patch.setenv("BROKEN", "103")  # its Python was uninstalled
        patch.setenv("OFFLINE", "1")
        assert launch(root) == (1, ["venv", "pip"])
    assert "Check the internet connection" in capsys.readouterr().out
    assert launch(root) == (0, ["venv", "pip", "api"])


def test_a_second_start_leaves_the_first_alone(root, launch, capsys):
    with start.sole_use(root / start.RUNTIME):
        assert launch(root) == (1, [])
    assert "already running" in capsys.readouterr().out
    assert launch(root)[0] == 0


def test_a_server_that_fails_keeps_the_window_open(root, launch, monkeypatch, capsys):
    monkeypatch.setenv("SERVE_STATUS", "2")
    assert launch(root)[0] == 1
    assert "has stopped" in capsys.readouterr().out


def test_a_folder_that_cannot_be_used_is_explained(root, launch, capsys):
    (root / start.RUNTIME).touch()
    assert launch(root) == (1, [])
    assert "Cannot use this folder" in capsys.readouterr().out


@pytest.mark.parametrize(
    "answer",
    [
        GOOD.replace("cp313", "cp315"),
        GOOD.replace("cp313", "cp313t"),
        GOOD.replace("amd64", "arm64"),
        GOOD.replace("win_amd64", "win32"),
        GOOD.replace("Python313", r"Program Files\\WindowsApps\\PythonSoftwareFoundation"),
    ],
)
def test_an_unsuitable_python_gives_way_to_another(root, tmp_path, answer):
    stand_in(tmp_path / "first", answer)
    stand_in(tmp_path / "py", status=103)
    other = stand_in(tmp_path / "python")
    assert start.find_python() == [other]


@pytest.mark.parametrize(("language", "word"), [("fr", "needs"), ("ko_KR", "필요"), ("ja", "必要")])
def test_without_a_suitable_python_it_says_which(root, launch, monkeypatch, capsys, language, word):
    monkeypatch.setenv("GRAIL_LANG", language)
    stand_in(root.parent / "first", GOOD.replace("cp313", "cp315"))
    stand_in(root.parent / "python", "", status=49)  # the Store's stub
    assert launch(root) == (1, [])
    said = capsys.readouterr().out
    assert all(part in said for part in (word, "https://www.python.org/", *start.VERSIONS))


def test_the_script_alone_says_to_unpack_even_through_a_pipe(tmp_path):
    (script := tmp_path / "windows/start.py").parent.mkdir()
    script.write_bytes((ROOT / "windows/start.py").read_bytes())
    settings = os.environ | {"GRAIL_LANG": "ko", "PYTHONIOENCODING": "cp1252"}
    done = subprocess.run([sys.executable, script], env=settings, capture_output=True)
    assert done.returncode == 1
    assert "압축" in done.stdout.decode()


def test_each_text_has_the_same_blanks_in_every_language():
    for key, texts in start.TEXTS.items():
        blanks = [{name for _, name, _, _ in Formatter().parse(text) if name} for text in texts]
        assert blanks == [blanks[0]] * len(start.LANGUAGES), key


def test_it_keeps_up_with_the_project():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    assert {*project["tool"]["hatch"]["build"]["targets"]["wheel"]["packages"]} < {*start.SOURCES}
    assert "cel-expr-python==0.1.4" in project["project"]["dependencies"], (
        "See which Pythons the new release has Windows wheels for, and update start.VERSIONS."
    )


@pytest.mark.parametrize("name", ["Start.cmd", "Start with Discord.cmd"])
def test_a_batch_file_is_ascii_with_crlf_and_has_its_labels(name):
    script = (ROOT / name).read_bytes().decode("ascii")
    assert script.count("\n") == script.count("\r\n") > 0
    assert set(re.findall(r"goto (\w+)", script)) == set(re.findall(r"(?m)^:(\w+)", script))

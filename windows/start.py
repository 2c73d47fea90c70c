"""What Start.cmd runs: sets up a private environment when it must, and then serves from it.

It runs on whichever Python 3.11 or later was found first, with nothing installed.
"""

import ctypes
import hashlib
import io
import locale
import os
import shutil
import signal
import subprocess
import sys
import tomllib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

if sys.platform == "win32":
    import msvcrt
else:
    import fcntl

# Those on which the server starts, and cel-expr-python has a wheel. python.txt names them too.
VERSIONS = ("3.13", "3.14", "3.12", "3.11")
BUILDS = {f".cp{version.replace('.', '')}-win_amd64.pyd" for version in VERSIONS}
NAMED = (*(("py", f"-{version}") for version in VERSIONS), ("python",))
PROBE = (
    "import sys, importlib.machinery as m; print(m.EXTENSION_SUFFIXES[0], ascii(sys.base_prefix))"
)
SOURCES = ("pyproject.toml", "constraints.txt", "api", "domain", "projections", "replays")
RUNTIME = ".runtime"  # may be deleted at any time: the database is in the user's data folder
# Wheels only, since a GM has no compiler.
INSTALL = (
    *("-I", "-m", "pip", "install", "--disable-pip-version-check", "--only-binary", ":all:"),
    *("-c", "constraints.txt"),
)

LANGUAGES = ("en", "ko", "ja")  # in the order of each text below, and of python.txt
TEXTS = {
    "incomplete": (
        "This folder lacks {name}. Right-click the ZIP file, choose Extract All, and start from "
        "the new folder.",
        "이 폴더에 {name} 항목이 없습니다. ZIP 파일을 마우스 오른쪽 버튼으로 눌러 압축을 모두 푼 "
        "다음, 새 폴더에서 실행해 주세요.",
        "このフォルダーに {name} がありません。ZIPファイルを右クリックして「すべて展開」を選び、"
        "新しいフォルダーから起動してください。",
    ),
    "unsuitable": (
        "Grail Ledger cannot use this computer's Python ({version}, in {folder}).",
        "이 컴퓨터의 Python({version}, {folder})으로는 Grail Ledger를 실행할 수 없습니다.",
        "このパソコンのPython（{version}、{folder}）ではGrail Ledgerを実行できません。",
    ),
    "running": (
        "Grail Ledger is already running, or being set up, in another window. That window shows "
        "its address, usually http://127.0.0.1:8000\nTo start it anew, close that window first.",
        "Grail Ledger가 이미 다른 창에서 실행 중이거나 설치 중입니다. 주소는 그 창에 나오며, "
        "보통 http://127.0.0.1:8000 입니다.\n다시 시작하려면 그 창을 먼저 닫아 주세요.",
        "Grail Ledgerはすでに別のウィンドウで動作中か、準備中です。アドレスはそのウィンドウに"
        "表示されます（通常は http://127.0.0.1:8000 ）。\n"
        "起動し直すには、先にそのウィンドウを閉じてください。",
    ),
    "setting_up": (
        "Setting up Grail Ledger. This needs the internet and a few minutes. Later starts do not.",
        "Grail Ledger를 설치합니다. 인터넷 연결이 필요하고 몇 분 걸립니다. "
        "다음부터는 바로 시작됩니다.",
        "Grail Ledgerを準備しています。インターネット接続が必要で、数分かかります。"
        "次回からはすぐに起動します。",
    ),
    "adding_discord": (
        "Adding Discord support. This needs the internet.",
        "Discord 기능을 추가합니다. 인터넷 연결이 필요합니다.",
        "Discord機能を追加しています。インターネット接続が必要です。",
    ),
    "set_up_failed": (
        "The set-up did not finish; the cause is above. Check the internet connection and the "
        "free disk space, and start again. If it fails again, move this folder to a short path "
        "such as C:\\Grail. Your campaigns are untouched.",
        "설치를 마치지 못했습니다. 원인은 위에 있습니다. 인터넷 연결과 디스크 여유 공간을 확인하고 "
        "다시 실행해 주세요. 또 실패하면 이 폴더를 C:\\Grail처럼 짧은 경로로 옮겨 주세요. "
        "캠페인은 그대로 있습니다.",
        "準備を完了できませんでした。原因は上に表示されています。インターネット接続とディスクの"
        "空きを確かめて、もう一度起動してください。また失敗する場合は、このフォルダーを C:\\Grail "
        "のような短いパスに移してください。キャンペーンはそのまま残っています。",
    ),
    "folder": (
        "Cannot use this folder: {cause}\nClose any other window of Grail Ledger and start again. "
        "If that does not help, move the folder to one of your own, such as Downloads.",
        "이 폴더를 쓸 수 없습니다: {cause}\n다른 Grail Ledger 창을 닫고 다시 실행해 주세요. "
        "그래도 안 되면 폴더를 다운로드 폴더 같은 내 폴더로 옮겨 주세요.",
        "このフォルダーを使えません：{cause}\nほかのGrail Ledgerのウィンドウを閉じて、もう一度起動"
        "してください。直らない場合は、「ダウンロード」など自分のフォルダーに移してください。",
    ),
    "starting": (
        "Starting. Keep this window open while you play: closing it stops Grail Ledger.",
        "시작합니다. 플레이하는 동안 이 창을 열어 두세요. 창을 닫으면 Grail Ledger가 꺼집니다.",
        "起動します。プレイ中はこのウィンドウを開いたままにしてください。閉じると停止します。",
    ),
    "stopped": (
        "Grail Ledger has stopped; the cause is above.\nIf its address or database is in use, "
        "close the other Grail Ledger window, or the program that uses it, and start again.\n"
        "If its own files are damaged, delete {runtime} and start again: no campaign is kept "
        "there.",
        "Grail Ledger가 멈췄습니다. 원인은 위에 있습니다.\n주소나 데이터베이스가 사용 중이라면 "
        "다른 Grail Ledger 창이나 그것을 쓰는 프로그램을 닫고 다시 실행해 주세요.\n"
        "프로그램 파일이 손상되었다면 {runtime} 폴더를 지우고 다시 실행해 주세요. "
        "캠페인은 그 폴더에 없습니다.",
        "Grail Ledgerが停止しました。原因は上に表示されています。\nアドレスやデータベースが使用中"
        "なら、ほかのGrail Ledgerのウィンドウか、それを使っているプログラムを閉じて起動し直して"
        "ください。\nプログラムのファイルが壊れているなら、{runtime} を削除して起動し直して"
        "ください。キャンペーンはそこにはありません。",
    ),
}


class StartError(Exception):
    """Its text is for the GM: the cause, and the remedy."""


def language() -> int:
    """The one that `grail` will choose, as its place in LANGUAGES."""
    names = ("GRAIL_LANG", "LC_ALL", "LC_MESSAGES", "LANG")
    chosen = next((os.environ[name] for name in names if os.environ.get(name)), "")
    if sys.platform == "win32" and not chosen:
        chosen = locale.windows_locale.get(ctypes.windll.kernel32.GetUserDefaultUILanguage(), "")
    return LANGUAGES.index(chosen[:2]) if chosen[:2] in LANGUAGES else 0


def text(key: str, **params: object) -> str:
    return TEXTS[key][language()].format(**params)


def output_of(*command: str | Path) -> str | None:
    """None if it is missing or fails, as does the `python` that only points to the Store."""
    try:
        printed = subprocess.check_output(
            command, stdin=subprocess.DEVNULL, stderr=subprocess.DEVNULL
        )
    except (OSError, subprocess.CalledProcessError):
        return None
    return printed.decode(errors="replace")


def suits(python: Sequence[str]) -> bool:
    """The Store's own Python keeps the database in a private folder, which is removed with it."""
    build, _, home = (output_of(*python, "-I", "-c", PROBE) or "").partition(" ")
    return build in BUILDS and "windowsapps" not in home.lower()


def find_python() -> Sequence[str]:
    # By its full path: Windows would otherwise look for `python` beside the running one first.
    others = ([path, *options] for name, *options in NAMED if (path := shutil.which(name)))
    if found := next(filter(suits, ([sys.executable], *others)), None):
        return found
    advice = Path(__file__).with_name("python.txt").read_text(encoding="utf-8").split("\n\n")
    cause = text("unsuitable", version=sys.version.split()[0], folder=sys.base_prefix)
    raise StartError(f"{cause}\n{advice[language()].strip()}")


def fingerprint(root: Path) -> str:
    """Of what is installed, and where: an environment does not survive being moved."""
    digest = hashlib.sha256(os.fsencode(root))
    for source in (root / name for name in SOURCES):
        for file in sorted([source, *source.rglob("*")]):
            if file.is_file() and file.parent.name != "__pycache__":
                digest.update(os.fsencode(file) + hashlib.sha256(file.read_bytes()).digest())
    return digest.hexdigest()


@contextmanager
def sole_use(runtime: Path) -> Iterator[None]:
    """The system lets go of the lock however this process ends."""
    runtime.mkdir(exist_ok=True)
    with (runtime / "lock").open("ab") as file:
        try:
            if sys.platform == "win32":
                msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, 1)
            else:
                fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except OSError:
            raise StartError(text("running")) from None
        yield


def set_up(root: Path, *command: str | Path) -> None:
    if subprocess.call(command, cwd=root):
        raise StartError(text("set_up_failed"))


def has(python: Path, module: str) -> bool:
    return output_of(python, "-I", "-c", f"import {module}") is not None


def prepare(root: Path) -> Path:
    """Returns the environment's Python. The stamp is written last, so half a set-up is none."""
    environment, stamp = root / RUNTIME / "env", root / RUNTIME / "stamp"
    python = environment / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")
    wanted = fingerprint(root).encode()
    # The Python that it was made from may have been uninstalled since.
    if stamp.exists() and stamp.read_bytes() == wanted and has(python, "api"):
        return python
    base = find_python()
    print(text("setting_up"), flush=True)
    stamp.unlink(missing_ok=True)
    set_up(root, *base, "-I", "-m", "venv", "--clear", environment)
    # Not editable: Python 3.11 would misread a path with Korean or Japanese in it.
    set_up(root, python, *INSTALL, ".")
    stamp.write_bytes(wanted)
    return python


def add_discord(root: Path, python: Path) -> None:
    """Only the extra's own packages, so that a failure leaves Start.cmd working."""
    if has(python, "discord"):
        return
    print(text("adding_discord"), flush=True)
    project = tomllib.loads((root / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    set_up(root, python, *INSTALL, *project["optional-dependencies"]["discord"])


def serve(python: Path, arguments: Sequence[str]) -> int:
    """Ctrl+C reaches the server too, which must be left to stop in its own time."""
    print(text("starting"), flush=True)
    before = signal.signal(signal.SIGINT, lambda *_: None)
    try:
        return subprocess.call([python, "-I", "-m", "api", "serve", "--open", *arguments])
    finally:
        signal.signal(signal.SIGINT, before)


def main(root: Path, arguments: Sequence[str]) -> int:
    """After anything but 0, Start.cmd keeps the window open."""
    try:
        if missing := [name for name in SOURCES if not (root / name).exists()]:
            raise StartError(text("incomplete", name=missing[0]))
        with sole_use(root / RUNTIME):
            python = prepare(root)
            if "--discord" in arguments:
                add_discord(root, python)
            if serve(python, arguments):
                raise StartError(text("stopped", runtime=root / RUNTIME))
    except StartError as error:
        failure = str(error)
    except OSError as error:
        failure = text("folder", cause=error)
    except KeyboardInterrupt:
        return 0
    else:
        return 0
    print(f"\n{failure}", flush=True)
    return 1


if __name__ == "__main__":
    if isinstance(sys.stdout, io.TextIOWrapper):  # if redirected, it would fail at Korean
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    sys.exit(main(Path(__file__).absolute().parents[1], sys.argv[1:]))

"""Opens files and URLs in other programs, never through a shell."""

import os
import shlex
import shutil
import subprocess
import sys
import threading
from pathlib import Path
from urllib.parse import quote

from vaultgraph import VaultgraphError

# Only these go to the system's opener, because it would run a script. The rest go to the editor.
VIEWED = frozenset(
    """.pdf .png .jpg .jpeg .gif .webp .bmp .avif .heic .heif .tif .tiff .docx .pptx .xlsx .odt
    .epub .mp3 .m4a .wav .flac .ogg .opus .mp4 .mov .mkv .webm""".split()  # noqa: SIM905
)
# The system's opener cannot start at a page or a timestamp, but these programs can.
_PAGE_VIEWERS = {
    "zathura": "--page={}",
    "okular": "--page={}",
    "papers": "--page-index={}",
    "evince": "--page-index={}",
    "SumatraPDF": "-page {}",
}
_PLAYERS = {"mpv": "--start={}", "vlc": "--start-time={}"}
_BROWSERS = ("firefox", "chromium", "google-chrome")
_EDITORS = {
    "+{line}|{file}": "vi vim nvim gvim nano pico emacs emacsclient micro kak joe mg gedit",
    "--goto|{file}:{line}": "code code-insiders codium cursor windsurf",
    "{file}:{line}": "subl hx helix zed",
    "--line|{line}|{file}": "idea pycharm kate mate",
}


def editor_command(file: Path, line: int) -> list[str]:
    named = os.environ.get("VISUAL", "").strip() or os.environ.get("EDITOR", "").strip()
    try:
        words = [word.strip('"') for word in shlex.split(named, posix=os.name != "nt")]
    except ValueError as error:
        raise VaultgraphError(f"$EDITOR cannot be read: {error}") from error
    words = words or [name for name in ("nano", "vi", "notepad") if shutil.which(name)][:1]
    if not words:
        raise VaultgraphError("No editor was found. Set $EDITOR.")
    if not (program := shutil.which(words[0])):
        raise VaultgraphError(f"The editor {words[0]} was not found. Check $EDITOR.")
    known = (form for form, names in _EDITORS.items() if Path(words[0]).stem in names.split())
    form = next(known, "{file}") if line else "{file}"
    return [program, *words[1:], *(part.format(file=file, line=line) for part in form.split("|"))]


def view(file: Path, place: str) -> bool:
    """Open a file in a viewer. Return whether the viewer could be opened at `place`."""
    kind, number = place[:1], place[1:]
    programs = _PLAYERS if kind == "t" else _PAGE_VIEWERS if file.suffix.lower() == ".pdf" else {}
    if programs and number.isdecimal():
        for name, option in programs.items():
            if program := shutil.which(name):
                _start([program, *option.format(number).split(), str(file)])
                return True
        browser = next(filter(None, map(shutil.which, _BROWSERS)), None)
        if browser and kind == "p":
            _start([browser, f"{file.as_uri()}#page={number}"])
            return True
    open_with_system(str(file))
    return False


def obsidian_address(note: Path) -> str:
    return f"obsidian://open?path={quote(str(note), safe='')}"


def open_with_system(target: str) -> None:
    if sys.platform == "win32":
        os.startfile(target)
    else:
        names = ("open",) if sys.platform == "darwin" else ("xdg-open", "wslview")
        program = next(filter(None, map(shutil.which, names)), None)
        if program is None:
            cause = f"{names[0]} is not installed"
            raise VaultgraphError(f"{cause}, so this cannot be opened: {target}")
        _start([program, target])


def copy(text: str) -> None:
    """Copy with a clipboard program, for terminals that ignore the clipboard escape sequence."""
    commands = [["pbcopy"]] * (sys.platform == "darwin")
    commands += [["wl-copy"]] * ("WAYLAND_DISPLAY" in os.environ)
    commands += [["xclip", "-selection", "clipboard"]] * ("DISPLAY" in os.environ)
    if command := next((command for command in commands if shutil.which(command[0])), None):
        _start(command, text.encode())


def _start(command: list[str], data: bytes = b"") -> None:
    quiet = subprocess.DEVNULL
    process = subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=quiet, stderr=quiet, start_new_session=True
    )
    threading.Thread(target=process.communicate, args=(data,), daemon=True).start()

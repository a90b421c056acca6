"""Installs the last commit from a wheel and from a git URL, and builds a vault with each.

If the variable UV holds the path of uv, that installs the wheel and its dependencies.
"""

import os
import shutil
import subprocess
import sys
import sysconfig
import tempfile
import venv
from pathlib import Path
from zipfile import ZipFile

CHECKOUT = Path(__file__).resolve().parents[1]


def call(*command: str | Path, cwd: Path) -> str:
    done = subprocess.run(command, cwd=cwd, capture_output=True, encoding="utf-8")
    if done.returncode:
        sys.exit(f"{command} failed:\n{done.stdout}{done.stderr}")
    return done.stdout


def try_out(folder: Path, requirement: str | Path, *, borrow: bool) -> None:
    """With `borrow`, the dependencies are this environment's, which saves installing them twice."""
    uv = None if borrow else os.environ.get("UV")
    venv.create(folder / "env", with_pip=not uv)
    programs = folder / "env" / ("Scripts" if sys.platform == "win32" else "bin")
    if uv:
        call(uv, "pip", "install", "--python", programs / "python", requirement, cwd=folder)
    else:
        flag = "--no-deps" if borrow else "--no-compile"
        call(programs / "python", "-m", "pip", "install", flag, requirement, cwd=folder)
    if borrow:
        packages = next((folder / "env").rglob("site-packages"))
        (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    shutil.copytree(CHECKOUT / "sample_raw", folder / "raw")
    program = programs / "vaultgraph"
    call(program, "raw", "--strict", "--svg", cwd=folder)
    call(program, "check", cwd=folder)
    call(program, "--help", cwd=folder)
    call(program, "install", "--project", cwd=folder)
    call(programs / "python", "-c", "import vaultgraph_tui.app", cwd=folder)
    if "14.8 days" not in call(program, "query", "separate M2 from S2", cwd=folder):
        sys.exit(f"installed from {requirement}, the query missed its answer")
    print(f"Installed from {requirement}, it builds a vault that answers.")


def missing_from(wheel: Path, clone: Path) -> list[str]:
    with ZipFile(wheel) as archive:
        packed = set(archive.namelist())
    folders = {"vaultgraph": "vaultgraph", "tui": "vaultgraph_tui"}
    folders["vault_templates"] = "vaultgraph_templates"
    tracked = (name.partition("/") for name in call("git", "ls-files", *folders, cwd=clone).split())
    return [name for top, _, rest in tracked if (name := f"{folders[top]}/{rest}") not in packed]


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        clone, by_wheel, by_git = (Path(scratch, name) for name in ("clone", "wheel", "git"))
        call("git", "clone", CHECKOUT, clone, cwd=CHECKOUT)
        call(sys.executable, "-m", "build", "--outdir", by_wheel, cwd=clone)
        wheel = next(by_wheel.glob("*.whl"))
        if missing := missing_from(wheel, clone):
            sys.exit(f"the wheel lacks {', '.join(missing)}")
        try_out(by_wheel, wheel, borrow=False)
        try_out(by_git, f"git+{clone.as_uri()}", borrow=True)


if __name__ == "__main__":
    main()

"""Vaults that a release wrote: keeping one in the repository, and setting up a copy of it.

A kept vault is a folder with `vault/`, perhaps `raw/`, and:

- `private/`, the vault's `.vaultgraph/` folder, with each database as SQL;
- `record.json`, what was typed in the vault and what the release said of it.
"""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

from vaults import Site

HERE = Path(__file__).parent
# Stands for the folder in which a release wrote its files.
ELSEWHERE = "/example"


class Copy(Site):
    def __init__(self, kept, folder, *, private=False):
        self.folder, self.root = folder, folder / "vault"
        self.record = json.loads((kept / "record.json").read_bytes())
        self.raw, self.home = folder / self.record["raw"], folder / self.record["home"]
        for name in ("raw", "vault"):
            if (kept / name).exists():
                shutil.copytree(kept / name, folder / name)
        if private:
            _restore(kept / "private", self.home / ".vaultgraph", folder)


def kept_vaults():
    return sorted(path.parent for path in HERE.glob("format_*/*/record.json"))


def keep(folder, record, kept):
    """Store the `vault/` and `raw/` of `folder` as `kept`."""
    private = shutil.ignore_patterns(".vaultgraph")
    shutil.copytree(folder, kept, ignore=private)
    (kept / "private").mkdir()
    for file in (folder / record["home"] / ".vaultgraph").iterdir():
        if file.suffix == ".sqlite":
            sql = "".join(f"{it};\n" for it in _statements(file))
            sql = sql.replace(folder.as_posix(), ELSEWHERE)
            (kept / "private" / f"{file.stem}.sql").write_bytes(sql.encode())
        elif file.name != ".gitignore" and not file.name.endswith(("-wal", "-shm")):
            shutil.copy(file, kept / "private")
    write_json(kept / "record.json", record)


def write_json(path, table):
    """With a line for each entry of the table's values, so that it can be read and compared."""

    def flat(value):
        return json.dumps(value, ensure_ascii=False)

    def spread(value):
        if value and isinstance(value, dict):
            lines = (f"    {flat(key)}: {flat(item)}" for key, item in value.items())
            return "{\n" + ",\n".join(lines) + "\n  }"
        if value and isinstance(value, list):
            return "[\n" + ",\n".join(f"    {flat(item)}" for item in value) + "\n  ]"
        return flat(value)

    parts = ",\n".join(f"  {flat(key)}: {spread(value)}" for key, value in table.items())
    path.write_bytes(f"{{\n{parts}\n}}\n".encode())


def _statements(file):
    # Python's own dump cannot restore a full-text table.
    with closing(sqlite3.connect(file)) as db:
        for pragma in ("journal_mode", "user_version"):
            yield f"PRAGMA {pragma} = {db.execute(f'PRAGMA {pragma}').fetchone()[0]}"
        yield "BEGIN"
        parts = db.execute("SELECT type, name, sql FROM sqlite_master WHERE sql != ''").fetchall()
        virtual = [name for _, name, sql in parts if sql.startswith("CREATE VIRTUAL")]
        for type, name, sql in parts:
            if not any(name.startswith(f"{table}_") for table in virtual):
                yield sql
            if type == "table" and name not in virtual:
                columns = db.execute("SELECT name FROM pragma_table_info(?)", (name,))
                quoted = ", ".join(f'quote("{column}")' for (column,) in columns)
                for row in db.execute(f"SELECT {quoted} FROM {name}"):
                    yield f"REPLACE INTO {name} VALUES ({', '.join(row)})"
        yield "COMMIT"


def _restore(kept, private, folder):
    private.mkdir()
    for file in kept.iterdir():
        if file.suffix != ".sql":
            shutil.copy(file, private)
            continue
        here = folder.as_posix().replace("'", "''")
        with closing(sqlite3.connect(private / f"{file.stem}.sqlite")) as db:
            db.executescript(file.read_bytes().decode().replace(f"'{ELSEWHERE}/", f"'{here}/"))

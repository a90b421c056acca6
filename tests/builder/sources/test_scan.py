import os
import shutil
import subprocess
import tempfile
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from vaultgraph.builder.sources.scan import FileStat, _is_placeholder, scan
from vaultgraph.errors import Unreadable


def tree(root, *paths):
    for path in paths:
        name, content = path if isinstance(path, tuple) else (path, "text")
        file = root / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content if isinstance(content, bytes) else content.encode())
    return root


def read(root, **options):
    return [entry.path for entry in scan(root, **options).files]


def skips(root, **options):
    return {skip.path: skip for skip in scan(root, **options).skipped}


def test_entries_are_sorted_and_carry_size_and_times(tmp_path):
    tree(tmp_path, "b.md", "a/z.md", "a b.md")
    status = (tmp_path / "b.md").stat()
    assert read(tmp_path) == ["a b.md", "a/z.md", "b.md"]
    assert scan(tmp_path).files[2] == FileStat("b.md", 4, status.st_mtime_ns, status.st_ctime_ns)


def test_a_missing_folder_is_not_an_empty_one(tmp_path):
    with pytest.raises(Unreadable, match="gone"):
        scan(tmp_path / "gone")


def test_key_files_are_skipped_and_their_namesakes_read(tmp_path):
    keys = [".env", ".env.local", "prod.env", "id_rsa", "tls.KEY", "a.pem", "credentials.json"]
    tree(tmp_path, *keys, "secrets.md", "secrets.py", "id_rsa.md", ("talk.key", b"PK\x03\x04"))
    assert read(tmp_path, exclude=["!.env"]) == [
        "id_rsa.md",
        "secrets.md",
        "secrets.py",
        "talk.key",
    ]
    assert all("keys" in skips(tmp_path)[name].reason for name in keys)


def test_a_folder_named_build_needs_evidence(tmp_path):
    notes = ["build/shed.md", "env/air.md", "target/goals.md", "vendor/list.md"]
    tools = ["py/build/__init__.py", "py/setup.py", "rs/Cargo.toml"]
    tree(tmp_path, *notes, *tools, "rs/target/a.rs", "py/dist/a.py", "py/e/pyvenv.cfg")
    assert read(tmp_path) == sorted(notes + tools)
    assert {path: skip.reason for path, skip in skips(tmp_path).items()} == {
        "py/dist/": "build output (beside setup.py)",
        "py/e/": "virtual environment",
        "rs/target/": "build output (beside Cargo.toml)",
    }


def test_litter_is_named(tmp_path):
    temporary = [".DS_Store", "._a.pdf", "Thumbs.db", "~$a.docx", "a.pdf.crdownload", "yarn.lock"]
    tree(
        tmp_path, *temporary, "a.min.js", "a_pb2.py", ".git/HEAD", "old/vaultgraph.toml", "old/a.md"
    )
    assert read(tmp_path) == []
    assert set(skips(tmp_path)) == {*temporary, "a.min.js", "a_pb2.py", ".git/", "old/"}
    assert all(skip.ignored and skip.reason for skip in scan(tmp_path).skipped)


def test_a_folder_that_is_left_out_is_never_listed(tmp_path, monkeypatch):
    tree(tmp_path, "node_modules/a/index.js", "private/a.md", "a.md")
    listed, scandir = [], os.scandir
    monkeypatch.setattr(os, "scandir", lambda path: listed.append(path) or scandir(path))
    assert set(skips(tmp_path, exclude=["private"])) == {"node_modules/", "private/"}
    assert listed == [str(tmp_path.resolve())]


def test_a_saved_page_keeps_its_pictures_only(tmp_path):
    kept = ["Tides.html", "Tides_files/chart.png", "tax_files/sum.js"]
    tree(tmp_path, *kept, "Tides_files/app.js", "Tides_files/a.css", "Tides_files/ads/frame.html")
    assert read(tmp_path) == kept


def test_a_twitter_archive_gives_its_posts_and_nothing_private(tmp_path):
    posts = ["x/data/like.js", "x/data/tweets-part1.js", "x/data/tweets.js"]
    private = ["x/data/direct-messages.js", "x/data/account.js"]
    tree(tmp_path, *((name, "window.YTD.a.part0 = []") for name in posts + private))
    tree(tmp_path, "x/Your archive.html", "x/assets/js/main.js", "x/data/tweets_media/1.jpg")
    tree(tmp_path, "x/data/direct_messages_media/2.jpg", "app/account.js", "app/tweet.js")
    assert read(tmp_path) == ["app/account.js", "app/tweet.js", *posts, "x/data/tweets_media/1.jpg"]


def test_the_vaults_own_output_goes_unmentioned(tmp_path):
    tree(tmp_path, "a.md", "v/vaultgraph.toml", "v/Papers/a.md", "v/mine.md")
    (tmp_path / "papers").symlink_to(tmp_path / "v/Papers")
    result = scan(tmp_path, leave_out=[tmp_path / "v/vaultgraph.toml", tmp_path / "v/Papers"])
    assert [entry.path for entry in result.files] == ["a.md", "v/mine.md"]
    assert result.skipped == ()


def test_later_kinds_of_ignore_file_overrule_earlier_ones_at_any_depth(tmp_path):
    tree(tmp_path, "r/a.pdf", "r/b.pdf", "r/c.pdf", "r/d.pdf", ("r/.gitignore", "*.pdf"))
    tree(tmp_path, (".graphifyignore", "!a.pdf\n!b.pdf"), (".vaultgraphignore", "b.pdf\n!c.pdf"))
    assert read(tmp_path) == ["r/a.pdf", "r/c.pdf"]
    assert read(tmp_path, exclude=["/r/c.*"]) == ["r/a.pdf"]
    assert skips(tmp_path)["r/d.pdf"].reason == 'matches "*.pdf" in r/.gitignore'


def test_only_a_deliberate_line_overrules_the_defaults(tmp_path):
    tree(tmp_path, ".notes/a.md", ".github/b.md", "node_modules/c.md", (".gitignore", "!.github/"))
    tree(tmp_path, (".vaultgraphignore", "!*/\n!.notes/"))
    assert read(tmp_path) == [".notes/a.md"]


def test_ignore_files_as_people_save_them(tmp_path):
    rules = "Caf\u00e9/\r\n[z-a]\r\nbad\\\r\n[[]x\r\n*.log  \r\n".encode("utf-16")
    tree(tmp_path, (".gitignore", rules), "Cafe\u0301/a.md", "a.log", "a.md")
    assert read(tmp_path) == ["a.md"]


def test_a_folder_whose_rules_cannot_be_read_waits(tmp_path):
    tree(tmp_path, ("r/.gitignore", b"\0\0\0\1\2\xff\0"), "r/a.md")
    assert read(tmp_path) == []
    assert not skips(tmp_path)["r/"].ignored


SEGMENTS = st.sampled_from(["a", "b", "x.md", "*", "**", "*.md", "?", "[ab]", "[!a]*", "y.log"])
LINES = st.builds(
    lambda start, parts, end: start + "/".join(parts) + end,
    st.sampled_from(["", "", "!", "/", "!/"]),
    st.lists(SEGMENTS, min_size=1, max_size=3),
    st.sampled_from(["", "", "/", " "]),
)
RULES = st.lists(LINES, max_size=4).map("\n".join)


@settings(max_examples=60)
@given(RULES, RULES)
def test_rules_mean_what_they_mean_to_git(outer, inner):
    folders = ["", "a/", "b/", "a/a/", "a/b/", "b/a/", "a/b/a/"]
    with tempfile.TemporaryDirectory() as name:
        root = tree(Path(name), *(folder + f for folder in folders for f in ("x.md", "y.log")))
        tree(root, (".gitignore", outer), ("a/.gitignore", inner))
        git = [shutil.which("git") or "git", "-C", name, "-c", "core.ignorecase=false"]
        subprocess.run([*git, "init", "-q", "--template="], check=True)
        listed = subprocess.check_output([*git, "ls-files", "-o", "--exclude-standard"], text=True)
        assert read(root) == sorted(p for p in listed.split() if not p.endswith(".gitignore"))


def test_links(tmp_path):
    raw = tree(tmp_path, "raw/a/n.md", "library/p.pdf", "keys/id_rsa") / "raw"
    links = {
        "a/up": "..",
        "alias": "a",
        "gone.md": "nowhere",
        "key.txt": "../keys/id_rsa",
        "library": "../library",
        "p.pdf": "../library/p.pdf",
        "self": "self",
        "shelf": "../library",
    }
    for name, target in links.items():
        (raw / name).symlink_to(target)
    (tmp_path / "library/back").symlink_to(raw)
    assert read(raw) == ["a/n.md", "library/p.pdf", "p.pdf"]
    assert {path: (skip.reason[:9], skip.ignored) for path, skip in skips(raw).items()} == {
        "a/up/": ("link loop", True),
        "alias/": ("link to a", True),
        "gone.md": ("link to s", False),
        "key.txt": ("link to a", True),
        "library/back/": ("link loop", True),
        "self": ("link loop", False),
        "shelf/": ("the same ", True),
    }


def test_pipes_are_never_opened(tmp_path):
    for name in ("a.md", "b.key", ".gitignore", "tweets.js"):
        os.mkfifo(tmp_path / name)
    assert read(tmp_path) == []
    assert "pipe" in skips(tmp_path)["a.md"].reason


def test_what_may_not_be_read_keeps_its_notes(tmp_path, monkeypatch):
    tree(tmp_path, "shut/a.md", "b.md")
    (tmp_path / "b.md").chmod(0)
    scandir = os.scandir

    def refuse(path):  # permissions do not bind the superuser
        if path.endswith("shut"):
            raise PermissionError(13, "Permission denied")
        return scandir(path)

    monkeypatch.setattr(os, "scandir", refuse)
    monkeypatch.setattr(os, "access", lambda *_: False)
    assert [(s.path, s.reason, s.ignored) for s in scan(tmp_path).skipped] == [
        ("b.md", "cannot be read: permission denied", False),
        ("shut/", "cannot be read: permission denied", False),
    ]


def test_cloud_placeholders_go_by_their_real_names(tmp_path):
    tree(tmp_path, ".a.pdf.icloud", ".b.pdf.icloud", "b.pdf", ".c.pdf.icloud")
    result = scan(tmp_path, exclude=["c.pdf"])
    assert [entry.path for entry in result.files] == ["b.pdf"]
    assert [(s.path, s.ignored) for s in result.skipped] == [("a.pdf", False), ("c.pdf", True)]
    assert _is_placeholder(SimpleNamespace(st_flags=0x40000000))
    assert _is_placeholder(SimpleNamespace(st_file_attributes=0x400020))


def test_odd_names(tmp_path):
    tree(tmp_path, os.fsdecode(b"caf\xe9.md"), os.fsdecode(b"\xff/a.md"), "a\nb.md", "c\n.log")
    assert read(tmp_path, exclude=["*.log"]) == ["a\nb.md"]
    assert set(skips(tmp_path)) == {"caf\\xe9.md", "\\xff/"}


def test_graphifys_output_is_left_out(tmp_path):
    (tmp_path / "graphify-out").mkdir()
    (tmp_path / "graphify-out/GRAPH_REPORT.md").write_text("# Report")
    assert skips(tmp_path)["graphify-out/"].reason == "Graphify's output"

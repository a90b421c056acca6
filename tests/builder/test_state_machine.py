"""Edits, source changes, builds and cache losses in any order."""

import re
import shutil
import tempfile
from functools import cache
from pathlib import Path

from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, precondition, rule
from vaults import Site, snapshot

TREES = ("Ash", "Birch", "Cedar", "Elm", "Fir")
PEOPLE = ("Carl Linnaeus", "Joseph Banks", "Agnes Arber")
trees, people = st.sampled_from(TREES), st.sampled_from(PEOPLE)
contents = st.tuples(st.frozensets(trees, max_size=3), people)
picks = st.integers(0, 50)


def source(title, content):
    targets, author = content
    links = "\n\n".join(f"It grows by [[{target}]]." for target in sorted(targets))
    return f"---\ntitle: {title}\nauthor: {author}\n---\n\nA tree.\n\n{links}\n"


@cache
def fresh_build(files):
    with tempfile.TemporaryDirectory() as folder:
        site = Site(Path(folder))
        site.build(dict(files), cluster=False, viz=False)
        return set(site.labels()), site.links()


class YearsOfUse(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.site = Site(Path(tempfile.mkdtemp()))
        self.typed, self.own_links, self.rejected, self.deleted = [], set(), set(), set()
        self.merged, self.renames, self.last_paths = {}, 0, {}

    def teardown(self):
        try:
            if self.site.root.exists():
                self.update()
        finally:
            shutil.rmtree(self.site.folder)

    def files(self):
        paths = sorted(self.site.raw.rglob("*.md"))
        return tuple(
            (path.relative_to(self.site.raw).as_posix(), path.read_text()) for path in paths
        )

    def pick(self, number, kind="document"):
        labels = self.site.labels(kind)
        return labels[number % len(labels)] if labels else None

    def word(self):
        self.typed.append(f"typed{len(self.typed)}x")
        return self.typed[-1]

    @initialize(first=st.tuples(contents, contents, contents, contents))
    def start(self, first):
        self.site.build({f"{t}.md": source(t, c) for t, c in zip(TREES, first, strict=False)})

    @rule(title=trees, content=contents)
    def write_source(self, title, content):
        # With another path and other bytes, it would not be taken for an orphan's source.
        last = self.last_paths.get(title, self.site.raw / f"{title}.md")
        for path in list(self.site.raw.rglob(f"{title}.md")) or [last]:
            path.write_text(source(title, content))

    @rule(title=trees, folder=st.sampled_from(["", "wood", "park"]), keep=st.booleans())
    def move_or_copy_source(self, title, folder, keep):
        target = self.site.raw / folder / f"{title}.md"
        for path in sorted(self.site.raw.rglob(f"{title}.md"))[: not target.exists()]:
            target.parent.mkdir(exist_ok=True)
            (shutil.copy if keep else shutil.move)(path, target)

    @rule(title=trees)
    def delete_source(self, title):
        for path in list(self.site.raw.rglob(f"{title}.md")):
            path.unlink()

    @rule(
        number=picks,
        kind=st.sampled_from(["document", "person"]),
        where=st.sampled_from(["prose", "property", "tag", "head", "links", "text"]),
    )
    def type_text(self, number, kind, where):
        if label := self.pick(number, kind):
            marker, typed = {
                "prose": ("<!-- vg:state", "{}\n"),
                "property": ("vg_kind:", "{}: yes\n"),
                "tag": ('  - "vg/', "  - {}\n"),
                "head": ("## ", "{}\n"),
                "links": ("<!-- vg:end links", "{}\n"),
                "text": ("<!-- vg:end " + ("text" if kind == "document" else "links"), "{}\n"),
            }[where]
            if marker in self.site.read(label):
                self.site.edit(label, marker, typed.format(self.word()) + marker)

    @rule(marker=st.sampled_from(["<!-- vg:begin", "<!-- vg:end"]))
    def type_in_home(self, marker):
        home = self.site.root / "Home.md"
        text = home.read_text("utf-8")
        home.write_text(text.replace(marker, f"{self.word()}\n{marker}", 1), "utf-8")

    @rule(a=picks, b=picks, in_prose=st.booleans())
    def add_link(self, a, b, in_prose):
        start, end = self.pick(a), self.pick(b)
        if start != end:
            link, key = f"[[{self.site.note(end).stem}]]", "links_to" if in_prose else self.word()
            marker, typed = (
                ("<!-- vg:state", link) if in_prose else ("vg_kind:", f'{key}: "{link}"')
            )
            self.site.edit(start, marker, f"{typed}\n{marker}")
            self.own_links.add((start, key, end))

    @rule(number=picks, how=st.sampled_from(["by hand", "rejected", "confirmed"]))
    def settle_link(self, number, how):
        links = sorted(
            k[:3] for k in self.site.links("links_to", detail=["origin"]) if k[3] == "rule"
        )
        if links:
            start, _, end = link = links[number % len(links)]
            item = self.site.vault.find_link(start, end)
            if how == "by hand":
                names = re.findall(rf'^  - "\[\[{end}\b.*\n', self.site.read(start), re.MULTILINE)
                self.site.edit(start, names[0], "")
            else:
                self.site.vault.settle(item, how)
            (self.own_links if how == "confirmed" else self.rejected).add(link)

    @rule(number=picks, fix_links=st.booleans())
    def rename_note(self, number, fix_links):
        if label := self.pick(number):
            path = self.site.note(label)
            self.renames += 1
            name = f"{label} {self.renames}"
            path.rename(self.site.root / f"{name}.md")
            old = re.compile(rf"\[\[{re.escape(path.stem)}(?=[\]|])")
            for note in self.site.root.rglob("*.md") if fix_links else ():
                note.write_text(old.sub(f"[[{name}", note.read_text("utf-8")), "utf-8")
            self.update()  # so that the name is known before it can change again

    @precondition(lambda self: not self.merged)
    @rule(number=picks)
    def delete_person(self, number):
        self.update()
        if (label := self.pick(number, "person")) and not self.site.vault.node(label).orphaned:
            text = self.site.read(label)
            self.typed = ["" if word in text else word for word in self.typed]
            self.site.note(label).unlink()
            self.deleted.add(label)
            self.update()

    @precondition(lambda self: not self.merged)
    @rule(a=picks, other=people)
    def merge_people(self, a, other):
        if (label := self.pick(a, "person")) and label != other:
            self.site.edit(label, "vg_kind:", f"aliases: [{other}]\nvg_kind:")
            self.merged[other] = label

    @rule()
    def lose_cache(self):
        shutil.rmtree(self.site.root / ".vaultgraph", ignore_errors=True)

    @rule(name=st.sampled_from(["conflict copy", "broken YAML", "unplugged disk"]), number=picks)
    def pass_through_trouble(self, name, number):
        self.update()
        if not (label := self.pick(number)):
            return
        path = self.site.note(label)
        sound, before = path.read_bytes(), self.site.links()
        if name == "unplugged disk":
            away = self.site.raw.rename(self.site.folder / "away")
            self.site.vault.update()
            assert self.site.links() == before
            away.rename(self.site.raw)
            return
        file = path.with_name(f"{path.stem} 2.md") if name == "conflict copy" else path
        file.write_bytes(data := sound.replace(b"vg_kind:", b"a: b: c\nvg_kind:"))
        assert self.site.build().warnings and file.read_bytes() == data
        file.unlink()
        path.write_bytes(sound)

    @rule()
    def update(self):
        site = self.site
        assert site.build().warnings == ()
        sourced = (node for node in site.graph()["nodes"] if node["source_file"])
        self.last_paths = {node["label"]: site.raw / node["source_file"] for node in sourced}
        before = snapshot(site.root)
        text = b"".join(data for path, (data, _) in before.items() if path.endswith(".md")).decode()
        assert [word for word in self.typed if word not in text] == []
        assert all(site.vault.search(word) for word in self.typed[-2:] if word)

        labels, links = fresh_build(self.files())
        labels = {self.merged.get(label, label) for label in labels} - self.deleted
        links = {(a, relation, self.merged.get(b, b)) for a, relation, b in links}
        expected = {link for link in links - self.rejected if link[2] not in self.deleted}
        orphans = {node["label"] for node in site.graph()["nodes"] if node["orphaned"]}
        assert set(site.labels()) - orphans == labels
        found = {
            k[:3]
            for k in site.links(detail=["origin"])
            if k[0] not in orphans or k[3] == "user" or k[:3] in self.own_links
        }
        assert found == expected | self.own_links
        assert site.vault.check() == ()

        (site.root / ".vaultgraph/cache.sqlite").unlink()
        site.build()
        assert snapshot(site.root) == before


YearsOfUse.TestCase.settings = settings(
    max_examples=12, stateful_step_count=22, phases=[Phase.generate]
)
TestYearsOfUse = YearsOfUse.TestCase

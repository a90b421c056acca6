"""An update gives what a fresh build gives, plus the user's edits, after any series of changes."""

import re
import shutil
import tempfile
from functools import cache
from pathlib import Path

import raw_folder
from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, precondition, rule
from vaults import Site, snapshot

from vaultgraph.vault.note.note import parse_note

picks = st.integers(0, 50)


def topics_of(site):
    return {frozenset(node.label for node in topic.members) for topic in site.vault.topics()}


def blocks_of(site):
    """The generated text of each node's note, by its label."""
    found = {}
    for node in site.graph()["nodes"]:
        note = parse_note((site.root / node["note"]).read_bytes())
        text = "".join(section.text for section in note.sections)
        found[node["label"]] = text.replace(site.raw.as_uri(), "")
    return found


@cache
def fresh_build(files):
    with tempfile.TemporaryDirectory() as folder:
        site = Site(Path(folder))
        site.build(dict(files), viz=False)
        return {
            "labels": site.labels(),
            "links": site.links(),
            "topics": topics_of(site),
            "blocks": blocks_of(site),
        }


class SourcesChange(RuleBasedStateMachine):
    """Notes, papers, code and tweets arrive, change, move and go, and nobody edits the vault."""

    def __init__(self):
        super().__init__()
        self.site = Site(Path(tempfile.mkdtemp()))
        self.last_paths = {}

    def teardown(self):
        try:
            if self.site.root.exists():
                self.update()
        finally:
            shutil.rmtree(self.site.folder)

    def files(self):
        paths = sorted(path for path in self.site.raw.rglob("*") if path.is_file())
        return tuple((it.relative_to(self.site.raw).as_posix(), it.read_bytes()) for it in paths)

    @initialize(files=raw_folder.folders)
    def start(self, files):
        self.site.build(files)

    @rule(file=raw_folder.files)
    def write_source(self, file):
        name, content = file
        # With another path and other bytes, it would not be taken for an orphan's source.
        last = self.last_paths.get(name, self.site.raw / name)
        for path in list(self.site.raw.rglob(name)) or [last]:
            path.write_bytes(content)

    @rule(name=raw_folder.names, folder=st.sampled_from(["", "wood", "park"]), keep=st.booleans())
    def move_or_copy_source(self, name, folder, keep):
        target = self.site.raw / folder / name
        for path in sorted(self.site.raw.rglob(name))[: not target.exists()]:
            target.parent.mkdir(exist_ok=True)
            # A copy of a module is a second module, and nodes are told apart by their labels here.
            (shutil.copy if keep and path.suffix != ".py" else shutil.move)(path, target)

    @rule(name=raw_folder.names)
    def delete_source(self, name):
        for path in list(self.site.raw.rglob(name)):
            path.unlink()

    @rule()
    def lose_cache(self):
        shutil.rmtree(self.site.root / ".vaultgraph", ignore_errors=True)

    @rule()
    def update(self):
        site = self.site
        assert site.build().warnings == ()
        sources = (node["source_file"] for node in site.graph()["nodes"] if node["source_file"])
        self.last_paths = {Path(source).name: site.raw / source for source in sources}
        self.compare(fresh_build(self.files()))
        assert site.vault.check() == ()

        before = snapshot(site.root)
        (site.root / ".vaultgraph/cache.sqlite").unlink()
        site.build()
        assert snapshot(site.root) == before

    def compare(self, fresh):
        assert self.site.labels() == fresh["labels"]
        assert self.site.links() == fresh["links"]
        assert topics_of(self.site) == fresh["topics"]
        assert blocks_of(self.site) == fresh["blocks"]


class UserEdits(SourcesChange):
    """The same, while a person works in the vault."""

    def __init__(self):
        super().__init__()
        self.typed, self.own_links, self.rejected, self.deleted = [], set(), set(), set()
        self.merged, self.renames = {}, 0

    def pick(self, number, kind="document"):
        labels = self.site.labels(kind)
        return labels[number % len(labels)] if labels else None

    def word(self):
        self.typed.append(f"typed{len(self.typed)}x")
        return self.typed[-1]

    @rule(
        number=picks,
        kind=st.sampled_from(["document", "person", "paper", "function", "tweet"]),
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
                "text": ("<!-- vg:end " + ("links" if kind == "person" else "text"), "{}\n"),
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
    @rule(a=picks, other=st.sampled_from(raw_folder.PEOPLE))
    def merge_people(self, a, other):
        if (label := self.pick(a, "person")) and label != other:
            self.site.edit(label, "vg_kind:", f"aliases: [{other}]\nvg_kind:")
            self.merged[other] = label

    @rule(number=picks)
    def type_in_topic(self, number):
        if topics := self.site.vault.topics():
            path = self.site.root / topics[number % len(topics)].note
            text = path.read_text("utf-8")
            path.write_text(text.replace("<!-- vg:state", f"{self.word()}\n<!-- vg:state"), "utf-8")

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

    def compare(self, fresh):
        site = self.site
        text = "".join(path.read_text("utf-8") for path in site.root.glob("[!.]*/**/*.md"))
        text += "".join(path.read_text("utf-8") for path in site.root.glob("*.md"))
        assert [word for word in self.typed if word not in text] == []
        assert all(site.vault.search(word) for word in self.typed[-2:] if word)

        labels = {self.merged.get(label, label) for label in fresh["labels"]} - self.deleted
        links = {(a, relation, self.merged.get(b, b)) for a, relation, b in fresh["links"]}
        expected = {link for link in links - self.rejected if link[2] not in self.deleted}
        orphans = {node["label"] for node in site.graph()["nodes"] if node["orphaned"]}
        assert set(site.labels()) - orphans == labels
        found = {
            k[:3]
            for k in site.links(detail=["origin"])
            if k[0] not in orphans or k[3] == "user" or k[:3] in self.own_links
        }
        assert found == expected | self.own_links
        assert topics_of(site) == self.topics_from_the_notes_alone()

    def topics_from_the_notes_alone(self):
        """The user's links count towards topics, so a fresh build's are no guide."""
        with tempfile.TemporaryDirectory() as folder:
            other = Site(Path(folder))
            shutil.copytree(
                self.site.root, other.root, ignore=shutil.ignore_patterns(".*", "Topics")
            )
            other.vault.cluster(viz=False)
            return topics_of(other)


_SETTINGS = settings(phases=[Phase.generate])
SourcesChange.TestCase.settings = settings(_SETTINGS, max_examples=8, stateful_step_count=16)
UserEdits.TestCase.settings = settings(_SETTINGS, max_examples=12, stateful_step_count=22)
TestSourcesChange, TestUserEdits = SourcesChange.TestCase, UserEdits.TestCase

"""A vault that a release wrote opens whole, answers, and loses nothing in an update.

Extraction, ranking and layout may improve, so nothing here compares a generated note's bytes or the
order of an answer.
"""

import json
import re
import shutil
import tomllib

import pytest
from compatibility.stored import ELSEWHERE, Copy, kept_vaults
from compatibility.surface import invoke, leaves
from model_server import serving
from vaultgraph import NotFound
from vaults import snapshot

KEPT = "Kept from your edits"


@pytest.fixture(scope="module", autouse=True)
def server():
    with serving() as server:
        yield server


@pytest.fixture(scope="module", params=kept_vaults(), ids=lambda it: f"{it.parent.name}/{it.name}")
def kept(request):
    return request.param


@pytest.fixture(scope="module", params=["notes alone", "with index and caches"])
def opened(request, kept, tmp_path_factory):
    """A copy that no update has touched."""
    is_whole = request.param != "notes alone"
    site = Copy(kept, tmp_path_factory.mktemp("opened"), private=is_whole)
    if not is_whole:
        shutil.rmtree(site.raw)
        (site.home / "graph.json").unlink()
    return site


@pytest.fixture(scope="module", params=["no model", "model", "model and caches", "changed sources"])
def updated(request, kept, server, tmp_path_factory):
    """A copy after its first update."""
    how = request.param
    private = how in ("model and caches", "changed sources")
    site = Copy(kept, tmp_path_factory.mktemp("updated"), private=private)
    site.has_journal, site.is_changed = private, how == "changed sources"
    site.backend = "anthropic" if how.startswith("model") else "none"
    if site.is_changed:
        endings = {".md": b"\nA postscript.\n", ".py": b"# A postscript.\n", ".pdf": b"\n% Anew\n"}
        for file in site.raw.rglob("*"):
            if ending := endings.get(file.suffix):
                file.write_bytes(file.read_bytes() + ending)
    server.take()
    site.result = site.vault.update(backend=site.backend)
    site.asked = server.take()
    return site


def printed(site, *arguments):
    done = invoke(*arguments, "--json", "--vault", site.root)
    assert not done.exception
    return json.loads(done.stdout)


def ends(link):
    return link["source"], link["relation"], link["target"]


def judged(items):
    return {(it["key"], *ends(it["link"]), it["verdict"]) for it in items}


def visible(file):
    return re.sub(r"<!-- vg:state .*", "", file.read_text("utf-8"))


def assert_answers(site):
    for question, note in site.record["questions"].items():
        passages = printed(site, "query", question)["passages"]
        assert note in [it["note"] for it in passages], question
    route = printed(site, "path", *site.record["route"])["nodes"]
    assert [route[0]["id"], route[-1]["id"]] == [
        site.vault.node(n).id for n in site.record["route"]
    ]


def test_there_is_a_vault_of_the_current_format(site):
    site.build({"a.md": "A"})
    current = tomllib.loads((site.root / "vaultgraph.toml").read_text("utf-8"))["format"]
    formats = {it.parent.name for it in kept_vaults()}
    assert formats >= {f"format_{n}" for n in range(1, current + 1)}, "run record_release.py"


def test_it_exports_the_graph_that_the_release_saw(opened):
    graph = json.loads(invoke("export", "json", "-o", "-", "--vault", opened.root).stdout)
    for part in ("nodes", "links"):
        released = opened.record[part]
        keys = sorted({key for it in released for key in it})
        now, then = (
            [repr([it.get(k) for k in keys]) for it in of] for of in (graph[part], released)
        )
        assert sorted(now) == sorted(then)


def test_it_answers_before_any_update(opened):
    before = snapshot(opened.root)
    assert_answers(opened)
    for node in opened.record["nodes"]:
        found = printed(opened, "explain", node["id"])
        links = {ends(it["link"]) for it in (*found["outgoing"], *found["incoming"])}
        assert found["node"]["note"] == node["note"]
        assert links == {ends(it) for it in opened.record["links"] if node["id"] in ends(it)}
    assert snapshot(opened.root) == before


def test_it_reports_its_files_doubts_and_topics_as_the_release_did(opened):
    record = opened.record
    files = printed(opened, "status")["files"]
    states = [[it["source_root"], it["source_file"], it["state"]] for it in files]
    assert sorted(states) == sorted(record["files"])
    assert [it["note"] for it in printed(opened, "check")["problems"]] == record["problems"]
    assert judged(printed(opened, "review")["items"]) == set(map(tuple, record["doubtful"]))
    settled = printed(opened, "review", "--settled")["items"]
    assert judged(settled) == set(map(tuple, record["settled"]))
    topics = [[it.note, sorted(node.id for node in it.members)] for it in opened.vault.topics()]
    assert sorted(topics) == sorted(record["topics"])


def test_an_update_keeps_all_that_was_typed(updated):
    for it in updated.record["typed"]:
        assert it["text"] in visible(updated.root / it["note"]), it
    for it in updated.record["corrected"]:
        node = updated.vault.node(it["id"])
        assert {field: getattr(node, field) for field in it} == it
    assert_answers(updated)


def test_an_update_leaves_a_persons_files_and_settings_alone(updated, kept):
    for path in updated.record["own_files"]:
        file = updated.root / path
        if updated.is_changed and file.suffix == ".pdf":
            file = file.with_stem(f"{file.stem} (marked up)")
        assert file.read_bytes() == (kept / "vault" / path).read_bytes(), path
    then, now = (
        (folder / updated.record["home"] / "vaultgraph.toml").read_text("utf-8")
        for folder in (kept, updated.folder)
    )
    lost = [it for it in leaves(tomllib.loads(then)) if it not in list(leaves(tomllib.loads(now)))]
    assert [key for key, _ in lost] in ([], ["format"])
    assert then.splitlines()[0] in now


def test_an_update_takes_nothing_of_the_releases_for_an_edit(updated, kept):
    # A block that a person typed in is rightly saved once its source or its layout changes.
    typed_in = {it["note"] for it in updated.record["typed"] if it["in_block"]}
    for file in updated.root.rglob("*.md"):
        path = file.relative_to(updated.root).as_posix()
        old = kept / "vault" / path
        before = visible(old).count(KEPT) if old.exists() else 0
        assert before <= visible(file).count(KEPT) <= before + (path in typed_in), path


def test_an_update_keeps_ids_and_names(updated):
    now = {it["id"]: it for it in updated.graph()["nodes"]}
    notes = {it["note"] for it in now.values()}
    edited = {it["note"] for it in updated.record["typed"]}
    for it in updated.record["nodes"]:
        # Better rules may drop a concept, a person or a reference that no one has touched.
        if it["source_file"] or it["id"] in now or it["note"] in notes | edited:
            fields = ("note", "kind", "source_file", "also_in", "orphaned")
            assert {key: now[it["id"]][key] for key in fields} == {key: it[key] for key in fields}


def test_an_update_keeps_the_links_of_people_models_and_plain_statements(updated):
    sourced = {it["id"] for it in updated.record["nodes"] if it["source_file"]}
    now = {ends(it): it for it in updated.graph()["links"]}
    for it in updated.record["links"]:
        if updated.is_changed and (it["origin"], it["confidence"]) == ("model", "AMBIGUOUS"):
            continue  # once its source changes, a model's link lasts only if its quote is there
        if it["origin"] != "rule":
            assert ends(it) in now, it
            # Better rules may find for themselves what only a model had found.
            if it["origin"] == "user" or now[ends(it)]["origin"] != "rule":
                fields = ("origin", "confidence")
                assert [now[ends(it)][key] for key in fields] == [it[key] for key in fields]
        elif it["confidence"] == "EXTRACTED" and {it["source"], it["target"]} <= sourced:
            assert ends(it) in now, it
    for note, text in updated.record["shown"].items():
        assert text in visible(updated.root / note)


def test_rejections_deletions_and_merges_outlast_an_update(updated):
    settled = set(map(tuple, updated.record["settled"]))
    assert judged(printed(updated, "review", "--settled")["items"]) == settled
    graph = updated.graph()
    rejected = {it[1:4] for it in settled if it[4] == "rejected"}
    assert rejected and not rejected & set(map(ends, graph["links"]))
    assert not set(updated.record["gone"]) & {it["label"] for it in graph["nodes"]}
    assert not set(updated.record["gone"]) & {it.stem for it in updated.home.glob("[!.]*/*.md")}


def test_an_update_leaves_the_vault_sound_and_the_next_writes_nothing(updated, server):
    assert [it.note for it in updated.vault.check()] == updated.record["left_alone"]
    read = {(it.source_root, it.source_file) for it in updated.result.files if it.state == "read"}
    assert read >= {
        (root, file) for root, file, state in updated.record["files"] if state == "read"
    }
    before = snapshot(updated.root)
    # Links to originals follow the vault to its new place. An orphan has no original.
    stale = {path for path, (data, _) in before.items() if f"//{ELSEWHERE}/".encode() in data}
    assert stale <= {it["note"] for it in updated.record["nodes"] if it["orphaned"]}
    server.take()
    updated.vault.update(backend=updated.backend)
    assert snapshot(updated.root) == before and not server.asked


def test_nothing_that_a_model_read_is_paid_for_again(updated):
    unwritten = updated.record["only_in_journal"]
    # Replies that had not reached their notes go with the journal, and those alone are asked for.
    is_asked_again = updated.backend != "none" and not updated.has_journal
    captions = [caption for asked in updated.asked for _, caption, _ in asked.sources]
    assert [it.partition(": ")[2] for it in captions] == list(unwritten) * is_asked_again
    if is_asked_again or (updated.has_journal and not updated.is_changed):
        for source, concept in unwritten.items():
            assert (source, "about", concept, "model") in updated.links(detail=["origin"])


def test_decisions_made_with_the_release_can_be_taken_back(kept, tmp_path):
    site = Copy(kept, tmp_path, private=True)
    (last,) = (it[1:4] for it in site.record["settled"] if it[0] == site.record["last_settled"])
    for name in site.record["listed_as_deleted"]:
        with pytest.raises(NotFound):
            site.vault.node(name)
        listing = site.home / "Deleted.md"
        listing.write_bytes(listing.read_bytes().replace(b"[ ]", b"[x]"))
    assert [list(ends(it)) for it in printed(site, "review", "undo")["links"]] == [last]
    site.vault.update()
    assert tuple(last) in map(ends, site.graph()["links"])
    assert set(site.record["listed_as_deleted"]) <= set(site.labels())

import io
import json
import shutil
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from model_server import Asked, careful
from PIL import Image

from vaultgraph.api import build as build_module
from vaultgraph.api.agent_tasks import AgentTasks
from vaultgraph.deep.journal import Journal
from vaultgraph.errors import NotFound


def agent(site):
    return AgentTasks(site.root)


def reply_to(task):
    return json.dumps(careful(Asked(task.schema, task.text)))


def work_through(desk):
    done = []
    while task := desk.next_task().task:
        assert desk.submit(task.id, reply_to(task)).accepted
        done.append(task)
    return done


def test_an_agent_builds_the_deep_vault_from_the_command_line(site, server):
    site.put({"a.md": "# Alpha\n\nCopper paint keeps *fouling* off the float.\n"})
    assert (
        "1 task for an agent" in site.run(site.raw, "--mode", "deep", "--backend", "agent").stdout
    )
    printed = site.run("work", "next").stdout
    word, id = printed.split()[:2]
    assert word == "TASK" and "Copper paint" in printed and '"required"' in printed

    def submit(quote):
        reply = {
            "summary": "S.",
            "concepts": [{"name": "fouling", "quote": quote}],
            "relations": [],
        }
        return site.run("work", "submit", id, input=json.dumps(reply))

    wrong = submit("Copper paint keeps all fouling off floats.")
    assert wrong.returncode == 1 and wrong.stdout.startswith("FIX")
    assert 'The source says: "Copper paint keeps *fouling* off the float."' in wrong.stdout
    assert submit("Copper paint keeps fouling off the float.").stdout.startswith("ACCEPTED: 1 of 1")
    assert "work next" in site.vault.status().pending[0].cause
    assert site.run("work", "next").stdout.startswith("DONE")
    assert not site.vault.status().pending
    assert site.links("about", detail=["origin"]) == {("Alpha", "about", "fouling", "model")}
    assert not server.asked


def test_several_agents_share_the_tasks_of_every_pass(site):
    notes = {f"{n}.md": f"Log number {n} is about *silt* in the bay." for n in range(8)}
    site.build(notes, mode="deep", backend="agent")
    with ThreadPoolExecutor(4) as pool:
        tasks = [task for done in pool.map(work_through, [agent(site)] * 4) for task in done]
    tasks += work_through(agent(site))
    assert len({task.id for task in tasks}) == len(tasks)
    assert [task.kind for task in tasks].count("read") == 8
    assert "Across the sources" in site.read("silt")
    shutil.rmtree(site.root / ".vaultgraph")
    assert agent(site).next_task().state == "done"


def hold_a_task_of_the_second_pass(site):
    notes = {f"{n}.md": f"Log number {n} is about *silt* in the bay." for n in range(3)}
    site.build(notes, mode="deep", backend="agent")
    while (task := agent(site).next_task().task).kind == "read":
        assert agent(site).submit(task.id, reply_to(task)).accepted
    return task


def test_a_build_leaves_a_task_with_the_agent_that_holds_it(site):
    held = hold_a_task_of_the_second_pass(site)
    site.build(backend="agent")
    assert held.id not in [task.id for task in work_through(agent(site))]
    assert agent(site).next_task().state == "wait"
    assert agent(site).submit(held.id, reply_to(held)).accepted
    assert agent(site).next_task().state == "done"


def test_a_reply_counts_though_a_new_source_has_set_its_task_aside(site):
    held = hold_a_task_of_the_second_pass(site)
    site.build({"new.md": "Copper paint keeps *fouling* off the float."}, backend="agent")
    assert agent(site).submit(held.id, reply_to(held)).accepted
    later = work_through(agent(site))
    assert later[0].about == "new.md" and held.id not in [task.id for task in later]


def test_a_task_that_was_set_aside_comes_back_to_its_holder(site):
    held = hold_a_task_of_the_second_pass(site)
    site.build({"new.md": "Copper paint keeps *fouling* off the float."}, backend="agent")
    assert held.id not in [task.id for task in work_through(agent(site))]
    assert agent(site).next_task(lease=0).task.id == held.id


def test_an_abandoned_task_is_handed_out_again_and_the_first_reply_stands(tides):
    tides.build(backend="agent")
    desk = agent(tides)
    abandoned = desk.next_task().task
    assert len(work_through(desk)) == 1
    tides.build(backend="agent")
    assert desk.next_task().state == "wait"
    again = desk.next_task(lease=0).task
    assert again.id == abandoned.id and desk.submit(again.id, reply_to(again)).accepted
    late = desk.submit(abandoned.id, '{"summary": "Late.", "concepts": [], "relations": []}')
    assert late.accepted and desk.next_task().state == "done"
    assert tides.labels("concept") == ["fouling", "wave noise"]


def test_a_bad_reply_is_explained_and_a_false_quote_ends_as_doubtful(tides):
    tides.build(backend="agent")
    desk = agent(tides)
    id = desk.next_task().task.id
    for reply, problem in [
        ("", "no JSON"),
        ('{"summary": "", "concepts": []}', "missing required field `relations`"),
        ('{"summary": "",, }', "line 1 column"),
    ]:
        result = desk.submit(id, reply, final=True)
        assert not result.accepted and problem in result.problems[0]
    concepts = [{"name": "ghost", "quote": "No such words are there."}]
    false = json.dumps({"summary": "", "concepts": concepts, "relations": []})
    assert [desk.submit(id, false).accepted for _ in range(3)] == [False, False, True]
    work_through(desk)
    assert [item.target.label for item in tides.vault.review()] == ["ghost"]
    with pytest.raises(NotFound):
        desk.submit("nonesuch", false)


def test_a_picture_comes_as_a_path_and_may_be_skipped(site, no_screening):
    Image.new("RGB", (3000, 2000), "teal").save(data := io.BytesIO(), "JPEG")
    site.build({"shot.png": data.getvalue()}, ocr=False, backend="agent")
    task = agent(site).next_task().task
    (path,) = task.pictures
    with Image.open(path) as image:
        assert path.endswith(".jpeg") and max(image.size) <= 1568
    agent(site).skip_task(task.id)
    handout = agent(site).next_task()
    assert (handout.state, handout.pending) == ("done", site.vault.status().pending)
    assert "shot.png: an agent skipped it" in site.run("status").stdout
    assert site.build(backend="agent").model.tasks == 1
    assert (site.vault.status().tasks, site.vault.status().pending) == (1, ())

    site.put({"shot.png": data.getvalue() + b"other bytes, which no one has screened"})
    assert agent(site).next_task().task.id != task.id
    assert "changed since the build" in site.vault.status().pending[0].cause


SILT = {f"{n}.md": f"Log number {n} is about *silt* in the bay." for n in range(2)}


def test_done_waits_for_what_others_answered_right_after_the_build(site, monkeypatch):
    site.build(SILT, mode="deep")
    build = build_module.build_with

    def and_another_agent(*arguments):
        build(*arguments)
        while site.vault.status().tasks:
            task = agent(site).next_task().task
            agent(site).submit(task.id, reply_to(task))

    monkeypatch.setattr(build_module, "build_with", and_another_agent)
    assert agent(site).next_task().state == "done"
    assert "Across the sources" in site.read("silt")


def test_the_last_reply_of_a_pass_may_arrive_while_a_build_offers_it(site, monkeypatch):
    site.build({"0.md": SILT["0.md"]}, mode="deep", backend="agent")
    work_through(agent(site))
    site.build(SILT, backend="agent")
    held, offer = agent(site).next_task().task, Journal.offer

    def answered_meanwhile(*arguments):
        agent(site).submit(held.id, reply_to(held))
        offer(*arguments)

    monkeypatch.setattr(Journal, "offer", answered_meanwhile)
    site.build(backend="agent")
    assert "synthesis" in [task.kind for task in work_through(agent(site))]


@pytest.mark.parametrize("name", ["model", "cache", "index"])
def test_a_file_that_another_process_has_alone_is_waited_for(tides, monkeypatch, name):
    tides.build(backend="agent")
    file, waits = tides.root / f".vaultgraph/{name}.sqlite", []
    other = sqlite3.connect(file, isolation_level=None)
    other.executescript("PRAGMA locking_mode = EXCLUSIVE; CREATE TABLE mine (x)")

    def let_go(seconds):
        waits.append(seconds)
        if len(waits) == 2:
            other.close()

    monkeypatch.setattr("vaultgraph.vault.index.database.time.sleep", let_go)
    assert tides.build(backend="agent").model.tasks == 2 and len(waits) >= 2
    with closing(sqlite3.connect(file)) as same:
        assert same.execute("SELECT * FROM mine").fetchall() == []

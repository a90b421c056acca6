import json
import os
import subprocess
import sys
import time

import filelock
import pytest
from vaults import Site, run

from vaultgraph.agents.git_hooks import HOOKS, Repository
from vaultgraph.errors import VaultgraphError
from vaultgraph.vault.layout import open_layout


class Repo(Site):
    def git(self, *arguments, **options):
        done = subprocess.run(
            ["git", "-c", "user.name=Test", "-c", "user.email=test@example.org", *arguments],
            cwd=self.folder,
            capture_output=True,
            text=True,
            timeout=60,
            **options,
        )
        assert done.returncode == 0, done.stderr
        return done

    def commit(self, title, **options):
        self.put({f"{title}.md": f"# {title}"})
        self.git("add", "raw")
        return self.git("commit", "-qm", title, **options)

    def hook(self, *arguments):
        done = run("hook", *arguments, cwd=self.folder)
        assert done.returncode == 0, done.stderr
        return done.stdout

    @property
    def repository(self):
        return Repository.around(self.folder)

    @property
    def log(self):
        file = self.root / ".vaultgraph/hook.log"
        return file.read_text() if file.exists() else ""

    def settles_on(self, *titles):
        until(lambda: sorted(p.stem for p in self.root.glob("Documents/*.md")) == sorted(titles))
        with filelock.FileLock(self.root / ".vaultgraph/hook-running", timeout=120):
            assert "done" in self.log


def until(condition):
    for _ in range(2400):
        if condition():
            return
        time.sleep(0.05)
    raise AssertionError("it never happened")


def script(path, text, mode=0o755):
    path.parent.mkdir(exist_ok=True)
    path.write_text(text)
    path.chmod(mode)


def hooks_in(folder):
    return {
        path.name: (path.is_symlink(), path.lstat().st_mode, path.is_file() and path.read_bytes())
        for path in folder.iterdir()
    }


@pytest.fixture
def repo(tmp_path, monkeypatch):
    for name in [name for name in os.environ if name.startswith("GIT_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / "gitconfig"))
    repo = Repo(tmp_path / "a repo")
    repo.git("init", "-qb", "main")
    repo.commit("Tides")
    return repo


def test_commit_checkout_and_merge_update_the_vault_with_no_model(repo, tmp_path, monkeypatch):
    repo.build(mode="deep")
    # Any use of this backend would fail the update, as it has no model's name.
    monkeypatch.setenv("VAULTGRAPH_BACKEND", "ollama")
    monkeypatch.setenv("OLLAMA_BASE_URL", "no address")
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))
    script(tmp_path / "vaultgraph/config.toml", '[model]\nbackend = "ollama"\n')
    repo.hook("install")
    repo.git("checkout", "-qb", "side")
    done = repo.commit("Moon")
    assert done.stdout + done.stderr == ""
    repo.settles_on("Tides", "Moon")
    repo.git("checkout", "-q", "main")
    repo.settles_on("Tides")
    repo.git("merge", "-q", "side")
    repo.settles_on("Tides", "Moon")
    status = json.loads(repo.hook("status", "--json"))
    assert status["hooks"] == dict.fromkeys(HOOKS, True)
    assert "done" in status["vaults"][0]["last_update"]
    repo.hook("uninstall")
    assert repo.hook("status").count("not installed") == 4


def test_a_commit_does_not_wait_for_a_busy_vault_and_its_update_is_not_lost(repo):
    repo.build()
    repo.repository.install(repo.root)
    with open_layout(repo.root).locked():
        repo.commit("Moon")
        until(lambda: "waiting" in repo.log)
        repo.commit("Sun")
    repo.settles_on("Tides", "Moon", "Sun")


def test_a_rebase_is_sat_out(repo):
    repo.commit("Moon")
    repo.build()
    repo.repository.install(repo.root)
    stop_first = {**os.environ, "GIT_SEQUENCE_EDITOR": "sed -i.old -e '1i\\\nbreak\n'"}
    repo.git("rebase", "-i", "HEAD~", env=stop_first)
    assert not (repo.raw / "Moon.md").exists()
    until((repo.root / ".vaultgraph/hook-running").exists)
    repo.commit("Sun")
    repo.git("rebase", "--continue")
    repo.settles_on("Tides", "Moon", "Sun")
    assert not (repo.root / ".trash").exists()


def test_existing_hooks_keep_running_and_come_back_as_they_were(repo):
    hooks, seen = repo.folder / ".git/hooks", repo.folder / "seen"
    script(hooks / "post-commit", "#!/usr/bin/env bash\nset -eu\necho shell >> seen\nexit 0\n")
    script(
        hooks / "post-rewrite",
        f"#!{sys.executable}\nimport os, sys\nname = os.path.basename(sys.argv[0])\n"
        "print(name, sys.argv[1], len(input().split()), file=open('seen', 'a'))\n",
    )
    script(repo.folder / "tools/any-hook", '#!/bin/sh\necho "link ${0##*/} $3" >> seen\n')
    (hooks / "post-checkout").symlink_to("../../tools/any-hook")
    script(hooks / "post-merge", "#!/bin/sh\necho switched-off >> seen\n", 0o644)
    before, config = hooks_in(hooks), (repo.folder / ".git/config").read_text()

    repo.repository.install(repo.root)
    once = hooks_in(hooks)
    repo.repository.install(repo.root)
    assert hooks_in(hooks) == once and repo.repository.vaults() == [repo.root]
    repo.git("config", "vaultgraph.python", "true")  # here, only the other hooks matter
    repo.git("checkout", "-qb", "side")
    repo.git("commit", "--amend", "-qm", "Reworded")
    assert subprocess.run([hooks / "post-merge"], cwd=repo.folder).returncode == 0
    assert seen.read_text() == "link post-checkout 1\nshell\npost-rewrite amend 2\n"

    repo.repository.uninstall()
    assert hooks_in(hooks) == before and (repo.folder / ".git/config").read_text() == config


def test_a_hooks_path_and_a_second_working_tree(repo, tmp_path):
    repo.git("config", "core.hooksPath", str(tmp_path / "hooks"))
    repo.git("worktree", "add", "-q", tmp_path / "second")
    second = Repo(tmp_path / "second")
    repo.build()
    second.build()
    assert run("hook", "install", cwd=second.raw).returncode == 0
    assert sorted(os.listdir(tmp_path / "hooks")) == sorted(HOOKS)
    assert str(tmp_path) not in (tmp_path / "hooks/post-commit").read_text()
    second.commit("Moon")
    second.settles_on("Tides", "Moon")
    assert repo.log == ""


def test_git_goes_on_when_vaultgraph_is_gone(repo, tmp_path):
    repo.repository.install(repo.root)
    repo.git("config", "vaultgraph.python", str(tmp_path / "gone"))
    for done in (repo.commit("Moon"), repo.git("checkout", "-qb", "side")):
        assert done.stdout + done.stderr == ""
    assert not repo.root.exists()


def test_a_failed_update_shows_in_the_status(repo):
    repo.build()
    repo.repository.install(repo.root)
    (repo.root / "Code").write_text("a file where a folder must go")
    repo.put({"gauge.py": "def read(): ...\n"}).commit("Moon")
    until(lambda: repo.log)
    assert "failed: cannot write" in repo.hook("status")


def test_refusals(repo, tmp_path):
    (tmp_path / "plain").mkdir()
    outside = {**os.environ, "GIT_CEILING_DIRECTORIES": str(tmp_path), "LC_ALL": "C"}
    done = run("hook", "install", cwd=tmp_path / "plain", env=outside)
    assert done.returncode == 1 and "not a git repository" in done.stderr
    assert "no vault has been built" in run("hook", "install", cwd=repo.folder).stderr
    repo.git("config", "core.hooksPath", os.devnull)
    with pytest.raises(VaultgraphError, match="hooks are off"):
        repo.repository.install(repo.root)

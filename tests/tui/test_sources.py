import threading

from tui_user import piloted, using

import vaultgraph


@piloted
async def test_an_empty_vault_is_filled_by_an_update_that_can_be_cancelled(site, monkeypatch):
    site.build(cluster=False, viz=False)
    go_on, update = threading.Event(), vaultgraph.Vault.update

    def held(vault, progress, backend):
        def report(*step):
            progress(*step)
            go_on.wait(60)

        return update(vault, progress=report, backend=backend)

    monkeypatch.setattr(vaultgraph.Vault, "update", held)
    async with using(site) as user:
        assert "This vault is empty" in user.screen
        site.put({"neap.md": "# Neap tides\n\nThe range is least.\n", "cut.pdf": b"%PDF-1.4 cut"})
        await user.press("f5")
        await user.pilot.press("u")
        await user.sees("0/2")
        await user.pilot.press("c")
        go_on.set()
        await user.sees("Cancelled")
        assert not (site.root / "Documents").exists()

        await user.press("u")
        assert "✗ raw/cut.pdf" in user.screen and "✓ raw/neap.md" in user.screen
        assert "The range is least." in site.read("Neap tides")
        await user.press("slash")
        await user.type("neap", "enter")
        assert "cut.pdf" not in user.screen
        await user.press("enter")
        assert "The range is least." in user.screen


@piloted
async def test_no_vault_says_what_to_do_and_opens_one_that_is_built_elsewhere(site):
    async with using(site) as user:
        assert "No vault is open" in user.screen and "vaultgraph ./raw" in user.screen
        site.build({"neap.md": "# Neap tides\n\nThe range is least.\n"}, cluster=False, viz=False)
        await user.sees("Neap tides")

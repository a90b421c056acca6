"""Release 0.1.0 keyed some concepts by a wrong singular, such as "wolve". Decisions on them last.

That release wrote `format_1/plurals/`, in deep mode. In it the user typed in "malaria mosquitoes",
deleted "timber wolves", rejected the link to "cluster headaches" and merged "powder avalanches"
into "lava cone". After the last update they also deleted "shield volcanoes".
"""

import shutil

from compatibility.stored import HERE
from model_server import serving
from vaults import Site, snapshot


def test_edits_and_readings_follow_a_concept_whose_key_has_changed(tmp_path):
    shutil.copytree(HERE / "format_1/plurals", tmp_path, dirs_exist_ok=True)
    site = Site(tmp_path)
    edited = site.vault.node("malaria mosquitoes")
    with serving() as server:
        assert site.vault.update(backend="anthropic").warnings == ()
        assert server.take() == []

    concepts = sorted(path.stem for path in (site.root / "Concepts").iterdir())
    assert concepts == ["cluster headaches", "lava cone", "malaria mosquitoes", "trolley buses"]
    now = site.vault.node(edited.id)
    assert not now.orphaned and "Nets keep them out." in site.read(now.id)
    assert "Across the sources, by a model" in site.read("trolley buses")
    about = {(source, site.note(target).stem) for source, _, target in site.links("about")}
    assert about == {
        ("Mosquitoes", "malaria mosquitoes"),
        ("Avalanches", "lava cone"),
        ("Cones", "lava cone"),
        ("East", "trolley buses"),
        ("West", "trolley buses"),
    }
    assert site.vault.check() == ()

    before = snapshot(site.root)
    site.vault.update()
    assert snapshot(site.root) == before

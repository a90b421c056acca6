import io
import json
import wave

import numpy as np
import pytest
from containers import read
from vaults import snapshot

from vaultgraph.errors import Unreadable, VaultgraphError
from vaultgraph.extract import audio_video
from vaultgraph.extract.speech import whisper
from vaultgraph.extract.speech.audio import RATE, Recording
from vaultgraph.extract.speech.transcript import Cue, paragraphs_of


def wav(seconds, rate=8000, quiet=(0, 0)):
    samples = (9000 * np.sin(np.arange(seconds * rate))).astype("<i2")
    samples[int(quiet[0] * rate) : int(quiet[1] * rate)] = 0
    with wave.open(file := io.BytesIO(), "wb") as sound:
        sound.setparams((1, 2, rate, 0, "NONE", ""))
        sound.writeframes(samples.tobytes())
    return file.getvalue()


def reason(site):
    (file,) = json.loads(site.run("status", "--json").stdout)["files"]
    assert file["state"] == "read"
    return file["reason"]


def test_without_a_model_there_is_a_note_and_advice(site, monkeypatch, tmp_path):
    site.build({"Harbour talk.WAV": wav(1)})
    assert site.labels("media") == ["Harbour talk"]
    assert "![[Harbour talk.wav]]" in site.read("Harbour talk")
    assert "No transcript yet" in site.read("Harbour talk")
    assert reason(site).startswith("no transcript: set VAULTGRAPH_SPEECH_MODEL")
    before = snapshot(site.root)
    site.build()
    assert snapshot(site.root) == before

    monkeypatch.setenv(whisper.MODEL_VARIABLE, str(tmp_path / "nothing"))
    site.build()
    assert reason(site).startswith("transcription failed: cannot load the model")


def test_without_the_extra_the_advice_names_it(monkeypatch):
    monkeypatch.setattr(whisper, "find_spec", lambda name: None)
    with pytest.raises(VaultgraphError, match=r"install the speech extra \(pip install"):
        read("a.wav", wav(1), ocr=True)


def test_a_large_recording_is_not_copied():
    assert read("a.mp3", wav(1)).attachment == ".wav"
    assert read("a.wav", wav(1) + bytes(audio_video.LARGEST_COPY)).attachment == ""


def test_sound_is_cut_where_it_is_quiet():
    with Recording(io.BytesIO(wav(13, quiet=(7, 7.6)))) as recording:
        (_, first), (start, second) = recording.stretches(10)
    assert 7 < start < 7.6 and start == len(first) / RATE
    assert len(first) + len(second) == 13 * RATE


def test_a_playlist_opens_no_other_file(tmp_path, monkeypatch):
    (tmp_path / "other.wav").write_bytes(wav(1))
    monkeypatch.chdir(tmp_path)
    with pytest.raises(Unreadable, match="cannot be decoded"):
        Recording(io.BytesIO(b"ffconcat version 1.0\nfile other.wav\n"))
    with pytest.raises(Unreadable, match="holds text"):
        read("a.mp3", "ffconcat version 1.0\nfile other.wav\n")


def test_damage_is_the_files_own(monkeypatch):
    monkeypatch.setenv(whisper.MODEL_VARIABLE, "./unused")
    facts = read("a.mp4", b"\0\0\0\x18ftypmp42" + bytes(99), ocr=True)
    assert "cannot be decoded" in facts.warnings[0] and not facts.wants_ocr


def test_paragraphs_end_at_pauses_and_stay_short():
    cues = [Cue(0, 2, "One"), Cue(6, 8, "two."), Cue(12, 13, "Three.")]
    cues += [Cue(second, second + 10, "on") for second in range(13, 80, 10)]
    assert [(block.place, block.text) for block in paragraphs_of(cues)] == [
        ("t0", "One two."),
        ("t12", "Three. on on on on on"),
        ("t63", "on on"),
    ]

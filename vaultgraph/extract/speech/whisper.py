"""Transcribes speech with a Whisper model that runs locally."""

import os
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from vaultgraph.errors import VaultgraphError
from vaultgraph.extract.speech.transcript import Cue

MODEL_VARIABLE = "VAULTGRAPH_SPEECH_MODEL"

_PACKAGES = ("faster_whisper", "safetensors")
_SILENCE = 2  # seconds
_WEIGHTS = ("model.bin", "model.safetensors")


def missing_requirement() -> str:
    """Return what the user must do before recordings can be transcribed. Empty if nothing."""
    steps = []
    if not all(map(find_spec, _PACKAGES)):
        steps.append("install the speech extra (pip install '.[speech]' in your clone)")
    if not os.environ.get(MODEL_VARIABLE):
        steps.append(f"set {MODEL_VARIABLE} to a Whisper model, such as openai/whisper-small")
    return " and ".join(steps)


def transcribe(stretches: Iterable[tuple[float, Any]]) -> Iterator[Cue]:
    """Transcribe stretches of sound, each given as (start in seconds, samples)."""
    for start, samples in stretches:
        # No sampling, so that a rebuild gives the same words. Whisper invents words for silence,
        # and repeats itself when it is shown what it wrote.
        segments, _ = _model(os.environ[MODEL_VARIABLE]).transcribe(
            samples,
            temperature=0,
            vad_filter=True,
            condition_on_previous_text=False,
            word_timestamps=True,
        )
        for segment in segments:
            for words in _between_silences(segment.words):
                text = "".join(word.word for word in words)
                yield Cue(start + words[0].start, start + words[-1].end, text)


def _between_silences(words: list[Any]) -> list[list[Any]]:
    """Split a segment at silences. The model never hears them, so a segment can span minutes."""
    runs: list[list[Any]] = []
    for word in words:
        if not runs or word.start - runs[-1][-1].end > _SILENCE:
            runs.append([])
        runs[-1].append(word)
    return runs


@cache
def _model(name: str) -> Any:
    os.environ["ORT_DISABLE_TELEMETRY"] = os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    from faster_whisper import WhisperModel

    from vaultgraph.extract.speech.weights import convert

    try:
        folder = _folder(name)
        if (folder / "model.bin").exists():
            return WhisperModel(str(folder), device="cpu", compute_type="int8")
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as converted:
            convert(folder, Path(converted))
            return WhisperModel(converted, device="cpu", compute_type="int8")
    except Exception as error:  # the hub's client and the runtime each have many of their own
        cause = str(error).strip().partition("\n")[0][:150]
        raise VaultgraphError(f"cannot load the model {name} ({cause})") from error


def _folder(name: str) -> Path:
    folder = Path(name).expanduser()
    if not (folder.is_dir() or folder.is_absolute() or name.startswith(".")):
        folder = _from_hub(name)
    if not _is_complete(folder):
        raise FileNotFoundError(f"it needs tokenizer.json and {' or '.join(_WEIGHTS)}")
    return folder


def _from_hub(name: str) -> Path:
    """Return the model's folder in the local cache, and contact the hub only if it is missing."""
    from huggingface_hub import snapshot_download

    wanted = ["*.json", "vocabulary.*", *_WEIGHTS]
    with suppress(OSError):
        folder = Path(snapshot_download(name, allow_patterns=wanted, local_files_only=True))
        if _is_complete(folder):
            return folder
    return Path(snapshot_download(name, allow_patterns=wanted))


def _is_complete(folder: Path) -> bool:
    # Without a tokenizer, faster-whisper would download one that the user did not name.
    has_weights = any((folder / name).exists() for name in _WEIGHTS)
    return has_weights and (folder / "tokenizer.json").exists()

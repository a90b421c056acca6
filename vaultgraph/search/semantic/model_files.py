"""Locates an embedding model's files in a folder or the Hugging Face cache, or downloads them."""

import os
import re
from collections.abc import Callable
from http import HTTPStatus
from importlib.util import find_spec
from pathlib import Path

from vaultgraph.errors import VaultgraphError

DEFAULT_MODEL = "Xenova/all-MiniLM-L6-v2"
TOKENIZER = "tokenizer.json"
POOLING = "1_Pooling/config.json"
PROMPTS = "config_sentence_transformers.json"
# The smallest and quickest first.
NETWORKS = ("onnx/model_quantized.onnx", "model_quantized.onnx", "onnx/model.onnx", "model.onnx")

_HUB_NAME = re.compile(r"\w[\w.-]*/\w[\w.-]*")


class ModelUnavailable(VaultgraphError):
    """Search by similarity cannot run. Search by words still can."""


def network_in(folder: Path) -> Path | None:
    """Return the ONNX file, if the folder holds a complete model."""
    if not (folder / TOKENIZER).is_file():
        return None
    return next((folder / name for name in NETWORKS if (folder / name).is_file()), None)


def locate(model: str, home: Path, *, download: bool, announce: Callable[[str], None]) -> Path:
    """Return the folder of `model`, which is a path from `home` or a name on the hub."""
    if not all(map(find_spec, ("numpy", "onnxruntime", "tokenizers", "huggingface_hub"))):
        raise ModelUnavailable(
            "semantic search needs an extra: pip install '.[semantic]' in your clone"
        )
    folder = home / os.path.expanduser(model)
    if folder.is_dir():
        if network_in(folder) is None:
            raise ModelUnavailable(f"{folder} holds no model: it needs {TOKENIZER} and model.onnx")
        return folder
    if not _HUB_NAME.fullmatch(model):
        raise ModelUnavailable(f'"{model}" is no folder, and no model name such as {DEFAULT_MODEL}')
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    from huggingface_hub import try_to_load_from_cache

    try:
        cached = try_to_load_from_cache(model, TOKENIZER)
    except ValueError as error:
        raise ModelUnavailable(f'"{model}" is no model name: {error}') from error
    if isinstance(cached, str) and network_in(Path(cached).parent):
        return Path(cached).parent
    if not download:
        raise ModelUnavailable(f"the model {model} is not on this machine. --semantic downloads it")
    announce(f"Downloading {model}")
    return _download(model)


def _download(model: str) -> Path:
    from huggingface_hub import hf_hub_download
    from huggingface_hub.errors import RepositoryNotFoundError

    def fetch(name: str) -> Path | None:
        try:
            return Path(hf_hub_download(model, name))
        except Exception as error:  # the client lets its HTTP library's errors through
            # Check the status, since a mirror may drop the header that names the error.
            reply = getattr(error, "response", getattr(error.__cause__, "response", None))
            status = getattr(reply, "status_code", None)
            if status == HTTPStatus.NOT_FOUND and not isinstance(error, RepositoryNotFoundError):
                return None
            cause = str(error.__cause__ or error).strip().partition("\n")[0]
            raise ModelUnavailable(
                f"cannot download {model} ({cause}). A folder works too: --semantic-model FOLDER"
            ) from error

    if any(map(fetch, NETWORKS)):
        fetch(POOLING)
        fetch(PROMPTS)
        # Fetch the tokenizer last, because its presence marks the download as complete.
        if tokenizer := fetch(TOKENIZER):
            return tokenizer.parent
    raise ModelUnavailable(f"{model} has no ONNX file with a {TOKENIZER}")

"""Embeds a text with an ONNX model: one vector for the whole text, and one for each word."""

import functools
import hashlib
import json
import os
import re
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from vaultgraph.search.lexicon import STOP_WORDS
from vaultgraph.search.semantic import model_files
from vaultgraph.search.semantic.model_files import ModelUnavailable
from vaultgraph.vault.index.tokenize import UNSPACED

Vectors = NDArray[np.float32]

_MOST_TOKENS = 256
_WORD = re.compile(rf"{UNSPACED.pattern.rstrip('+')}|(?:(?!{UNSPACED.pattern})[^\W_])+")


class Embedded(NamedTuple):
    whole: Vectors
    words: list[str]
    each: Vectors  # a row for each word, and at least one


class Model:
    def __init__(self, folder: Path) -> None:
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"
        import onnxruntime
        from tokenizers import Tokenizer

        network = model_files.network_in(folder)
        assert network
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # several texts are embedded in parallel instead
        options.log_severity_level = 4
        try:
            self._session = onnxruntime.InferenceSession(network, options, ["CPUExecutionProvider"])
            self._tokenizer = Tokenizer.from_file(str(folder / model_files.TOKENIZER))
            self._tokenizer.no_padding()
            self._tokenizer.enable_truncation(_MOST_TOKENS)
            self._inputs = [given.name for given in self._session.get_inputs()]
            pooling = _settings(folder / model_files.POOLING)
            self._cls_pooling = pooling.get("pooling_mode_cls_token")
            self._prompts = _settings(folder / model_files.PROMPTS).get("prompts") or {}
            self.size = len(self.embed("a test").whole)
        except Exception as error:  # both libraries raise bare exceptions
            cause = str(error).partition("\n")[0]
            raise ModelUnavailable(f"cannot use the model in {folder}: {cause}") from error
        with network.open("rb") as file:
            digest = hashlib.file_digest(file, "sha256")
        digest.update(repr((self._cls_pooling, self._prompts)).encode())
        digest.update((folder / model_files.TOKENIZER).read_bytes())
        self.fingerprint = digest.digest()

    def embed(self, text: str, *, is_question: bool = False) -> Embedded:
        """Embed one text. In a batch, a quantized model's output would depend on the others."""
        roles = ("query",) if is_question else ("document", "passage")
        prompt = next((self._prompts[role] for role in roles if role in self._prompts), "")
        text = prompt + text
        encoding = self._tokenizer.encode(text)
        ids = np.array([encoding.ids or [0]], np.int64)
        known = {"input_ids": ids, "attention_mask": np.ones_like(ids)}
        feed = {name: known.get(name, np.zeros_like(ids)) for name in self._inputs}
        # A model that pools for itself gives one row, which then stands for every word.
        tokens = np.atleast_2d(self._session.run(None, feed)[0][0]).astype(np.float32)
        whole = _unit(tokens[0] if self._cls_pooling else tokens.mean(axis=0))

        word_at = {
            at: word
            for match in _WORD.finditer(text, len(prompt))
            if (word := match[0].lower()) not in STOP_WORDS
            for at in range(*match.span())
        }
        sums: dict[str, Vectors] = {}
        if len(tokens) == len(encoding.ids):
            for token, (_, end) in zip(tokens, encoding.offsets, strict=True):
                if found := word_at.get(end - 1):
                    sums[found] = sums[found] + token if found in sums else token
        return Embedded(whole, list(sums), _unit(np.array([*sums.values()] or [whole])))


@functools.lru_cache(maxsize=1)
def load_model(folder: Path) -> Model:
    return Model(folder)


def _settings(path: Path) -> dict[str, Any]:
    return dict(json.loads(path.read_bytes())) if path.is_file() else {}


def _unit(vectors: Vectors) -> Vectors:
    lengths = np.linalg.norm(vectors, axis=-1, keepdims=True)
    return np.asarray(vectors / np.maximum(lengths, 1e-9), np.float32)

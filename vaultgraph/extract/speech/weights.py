"""Converts Whisper's weights to CTranslate2's format, as its own converter needs PyTorch."""

import json
import shutil
from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2.specs import WhisperSpec
from safetensors.numpy import load_file
from tokenizers import Tokenizer

_SECONDS_PER_TIME_TOKEN = 0.02


def convert(source: Path, target: Path) -> None:
    shape = json.loads((source / "config.json").read_bytes())
    if shape.get("model_type") != "whisper":
        raise ValueError("it is not a Whisper model")
    generation = source / "generation_config.json"
    rules = shape | (json.loads(generation.read_bytes()) if generation.exists() else {})
    spec = WhisperSpec(
        shape["encoder_layers"],
        shape["encoder_attention_heads"],
        shape["decoder_layers"],
        shape["decoder_attention_heads"],
    )
    _Weights(load_file(source / "model.safetensors")).fill(spec)
    spec.register_vocabulary(_vocabulary(source, shape["vocab_size"]))
    spec.config.suppress_ids = rules.get("suppress_tokens") or []
    spec.config.suppress_ids_begin = rules.get("begin_suppress_tokens") or []
    spec.config.lang_ids = sorted(rules.get("lang_to_id", {}).values())
    # The heads whose attention tells when a word is said. Any of the last layer's roughly does.
    last = [(shape["decoder_layers"] - 1, n) for n in range(shape["decoder_attention_heads"])]
    spec.config.alignment_heads = rules.get("alignment_heads", last)
    spec.validate()
    spec.optimize(quantization="int8")
    spec.save(str(target))
    for name in ("tokenizer.json", "preprocessor_config.json"):
        if (source / name).exists():
            shutil.copyfile(source / name, target / name)


def _vocabulary(source: Path, size: int) -> list[str]:
    ids = Tokenizer.from_file(str(source / "tokenizer.json")).get_vocab()
    tokens = sorted(ids, key=ids.__getitem__)[:size]
    # Older tokenizer files leave out the time tokens, which come last.
    steps = range(size - len(tokens))
    return tokens + [f"<|{step * _SECONDS_PER_TIME_TOKEN:.2f}|>" for step in steps]


class _Weights:
    def __init__(self, tensors: dict[str, Any]) -> None:
        self._tensors = {name.removeprefix("model."): value for name, value in tensors.items()}

    def fill(self, spec: Any) -> None:
        self._linear(spec.encoder.conv1, "encoder.conv1")
        self._linear(spec.encoder.conv2, "encoder.conv2")
        embeddings = self._take("decoder.embed_tokens.weight")
        spec.decoder.embeddings.weight = spec.decoder.projection.weight = embeddings
        for side in ("encoder", "decoder"):
            stack = getattr(spec, side)
            stack.position_encodings.encodings = self._take(f"{side}.embed_positions.weight")
            self._norm(stack.layer_norm, f"{side}.layer_norm")
            for number, layer in enumerate(stack.layer):
                at = f"{side}.layers.{number}"
                self._attention(layer.self_attention, f"{at}.self_attn", ("q k v", "out"))
                if side == "decoder":
                    self._attention(layer.attention, f"{at}.encoder_attn", ("q", "k v", "out"))
                self._norm(layer.ffn.layer_norm, f"{at}.final_layer_norm")
                self._linear(layer.ffn.linear_0, f"{at}.fc1")
                self._linear(layer.ffn.linear_1, f"{at}.fc2")

    def _attention(self, spec: Any, at: str, groups: tuple[str, ...]) -> None:
        """Fill an attention layer. CTranslate2 takes each group of projections as one matrix."""
        self._norm(spec.layer_norm, f"{at}_layer_norm")
        for linear, group in zip(spec.linear, groups, strict=True):
            self._linear(linear, *(f"{at}.{part}_proj" for part in group.split()))

    def _linear(self, spec: Any, *names: str) -> None:
        weights = [self._take(f"{name}.weight") for name in names]
        biases = [
            self._tensors.get(f"{name}.bias", np.zeros(len(weight)))
            for name, weight in zip(names, weights, strict=True)
        ]
        spec.weight, spec.bias = np.concatenate(weights), np.concatenate(biases, dtype=np.float32)

    def _norm(self, spec: Any, name: str) -> None:
        spec.gamma, spec.beta = self._take(f"{name}.weight"), self._take(f"{name}.bias")

    def _take(self, name: str) -> Any:
        return self._tensors.pop(name).astype(np.float32, copy=False)

"""Works out which model to use. Only the user chooses one: a vault or an API key never does."""

import math
import os
import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated
from urllib.parse import urlsplit

import msgspec

from vaultgraph.deep.prices import FREE, Price, listed_price
from vaultgraph.errors import VaultgraphError

HOW_TO_ADD = "add --backend anthropic, openai, ollama or agent"

_Count = Annotated[int, msgspec.Meta(ge=1)]
_Amount = Annotated[float, msgspec.Meta(ge=0)]


class Choices(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """Settings as the user gave them, in a call or in the config file's `[model]` table."""

    backend: str | None = None
    model: str | None = None
    base_url: str | None = None
    max_cost: _Amount | None = None
    max_concurrency: _Count | None = None
    api_timeout: Annotated[float, msgspec.Meta(gt=0)] | None = None
    token_budget: Annotated[int, msgspec.Meta(ge=200)] | None = None
    max_output_tokens: _Count | None = None
    input_price: _Amount | None = None
    output_price: _Amount | None = None


@dataclass(frozen=True, slots=True)
class _Preset:
    url: str = ""
    url_variable: str = ""
    key_variable: str = ""
    model: str = ""
    token_budget: int = 12_000
    # Hosted models think before they reply, and that counts as output.
    max_output_tokens: int = 16_000
    concurrency: int = 4


_PRESETS = {
    "anthropic": _Preset(
        "https://api.anthropic.com", "ANTHROPIC_BASE_URL", "ANTHROPIC_API_KEY", "claude-sonnet-5-6"
    ),
    "openai": _Preset("https://api.openai.com/v1", "OPENAI_BASE_URL", "OPENAI_API_KEY"),
    # Ollama silently drops what does not fit its context, which is small by default.
    "ollama": _Preset(
        "http://localhost:11434/v1", "OLLAMA_BASE_URL", "OLLAMA_API_KEY", "", 1_500, 4_000, 1
    ),
    # A task must fit in what an agent's shell tool shows of one command.
    "agent": _Preset(model="agent", token_budget=5_500),
    "none": _Preset(),
}
BACKENDS = tuple(_PRESETS)
_ALIASES = {"claude": "anthropic"}


@dataclass(frozen=True, slots=True)
class Setup:
    backend: str
    model: str
    url: str
    key_variable: str
    price: Price | None
    max_cost: float
    concurrency: int
    timeout: float
    token_budget: int
    max_output_tokens: int

    @property
    def address(self) -> str:
        """The URL without any password or query, for showing."""
        parts = urlsplit(self.url)
        return parts._replace(netloc=parts.netloc.rpartition("@")[2], query="").geturl()

    @property
    def is_default_host(self) -> bool:
        return urlsplit(self.url).hostname == urlsplit(_PRESETS[self.backend].url).hostname


def config_file() -> Path:
    folder = os.environ.get("XDG_CONFIG_HOME") or (os.name == "nt" and os.environ.get("APPDATA"))
    return Path(folder or Path.home() / ".config") / "vaultgraph" / "config.toml"


def choose(**given: object) -> Setup:
    """Take each setting from `given` unless it is None, else the environment, else the config."""
    try:
        call = msgspec.convert(given, Choices)
    except msgspec.ValidationError as error:
        raise VaultgraphError(f"a model setting is wrong: {error}") from error
    named = call.backend or os.environ.get("VAULTGRAPH_BACKEND")
    saved = Choices() if named == "none" else _read_config()
    backend = _backend(named or saved.backend or "none")
    if saved.backend and _backend(saved.backend) != backend:
        # The saved URL, model and prices are for another backend, which must not get this key.
        saved = Choices(max_cost=saved.max_cost)
    preset = _PRESETS[backend]
    set_in_call = {name: value for name, value in given.items() if value is not None}
    it = msgspec.structs.replace(saved, **set_in_call)
    model = call.model or os.environ.get("VAULTGRAPH_MODEL") or saved.model or preset.model
    url = _url(backend, os.environ.get(preset.url_variable) or it.base_url or preset.url)
    if url and not model:
        raise VaultgraphError(f"the {backend} backend needs a model's name: add --model NAME")
    price = _price(it, backend, model, url)
    if url and price is None and it.max_cost is not None:
        raise VaultgraphError(
            f"--max-cost needs the price of {model}. Set input_price and output_price "
            f"(dollars per million tokens) under [model] in {config_file()}."
        )
    return Setup(
        backend=backend,
        model=model if url else call.model or preset.model,
        url=url,
        key_variable=preset.key_variable,
        price=price,
        max_cost=math.inf if it.max_cost is None else it.max_cost,
        concurrency=it.max_concurrency or preset.concurrency,
        timeout=it.api_timeout or 600,
        token_budget=it.token_budget or preset.token_budget,
        max_output_tokens=it.max_output_tokens or preset.max_output_tokens,
    )


def _backend(name: str) -> str:
    name = _ALIASES.get(name.lower(), name.lower())
    if name not in _PRESETS:
        raise VaultgraphError(f'there is no backend "{name}", only {", ".join(BACKENDS)}')
    return name


def _read_config() -> Choices:
    path = config_file()
    try:
        return msgspec.convert(tomllib.loads(path.read_text("utf-8-sig")).get("model", {}), Choices)
    except (FileNotFoundError, NotADirectoryError):
        return Choices()
    except (OSError, ValueError, msgspec.ValidationError) as error:
        raise VaultgraphError(f"cannot read {path}: {error}") from error


def _url(backend: str, url: str) -> str:
    if not _PRESETS[backend].url:
        return ""
    try:
        parts = urlsplit(url)
        is_valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        is_valid = False
    if not is_valid:
        raise VaultgraphError(f"the {backend} backend's address is no http:// or https:// URL")
    return url.rstrip("/") + "/v1" if backend == "ollama" and parts.path in ("", "/") else url


def _price(it: Choices, backend: str, model: str, url: str) -> Price | None:
    if (it.input_price is None) != (it.output_price is None):
        raise VaultgraphError(f"set both input_price and output_price in {config_file()}")
    if it.input_price is not None and it.output_price is not None:
        return Price(it.input_price, it.output_price)
    # A server on this machine may be a proxy for a paid one, so only Ollama counts as free.
    return FREE if backend == "ollama" or not url else listed_price(model)

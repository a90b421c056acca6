"""Defines what all backends share: requests, failures, retries and keeping the key secret."""

import os
import random
import threading
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Literal
from urllib.parse import urlsplit

from vaultgraph.deep.config import Setup
from vaultgraph.deep.pictures import Encoded
from vaultgraph.deep.prices import Usage
from vaultgraph.deep.replies import tidy
from vaultgraph.text.secrets.values import MASK

ATTEMPTS = 4
_LONGEST_WAIT = 60
_NO_KEY = "no-key"  # the SDKs insist on one, and a local server takes any

_Kind = Literal["fatal", "transient", "unreachable", "lost", "refused"]


@dataclass(frozen=True, slots=True)
class ModelRequest:
    kind: str  # names the instructions and the schema
    text: str
    pictures: Sequence[Encoded] = ()


@dataclass(frozen=True, slots=True)
class Completion:
    text: str
    usage: Usage | None  # None if the server does not tell
    fault: str = ""  # why the text is unusable, though it was billed


class Failure(Exception):
    """A request that brought no reply.

    fatal        every other request would fail too
    transient    worth retrying soon
    unreachable  no connection: retried like `transient`, then treated as `fatal`
    lost         it may have been carried out and billed, so this run does not repeat it
    refused      the fault is in this request
    """

    def __init__(self, cause: str, kind: _Kind, wait: float = -1) -> None:
        super().__init__(cause)
        self.kind, self.wait = kind, wait


class Backend(ABC):
    def __init__(self, setup: Setup, key: str = "") -> None:
        self.setup = setup
        key = key or os.environ.get(setup.key_variable, "").strip()
        if not key and setup.is_default_host and setup.backend != "ollama":
            raise Failure(
                f"the {setup.backend} backend needs a key in {setup.key_variable}", "fatal"
            )
        if not (key.isascii() and key.isprintable()):
            raise Failure(f"{setup.key_variable} holds characters that no key has", "fatal")
        self._key = key or _NO_KEY
        # A placeholder such as "ollama" is no secret, and is a word that replies may hold.
        self._secrets = [it for it in (key, urlsplit(setup.url).password or "") if len(it) >= 8]

    def ask(self, request: ModelRequest, stop: threading.Event) -> Completion:
        attempt = 1
        while True:
            try:
                reply = self._send(request)
                return replace(reply, text=self._masked(reply.text))
            except Failure as failure:
                wait = failure.wait if failure.wait >= 0 else 2**attempt * random.uniform(0.4, 0.6)
                is_last = attempt == ATTEMPTS or wait > _LONGEST_WAIT
                if failure.kind not in ("transient", "unreachable") or is_last or stop.wait(wait):
                    raise
            except (ValueError, TypeError, AttributeError, LookupError) as error:
                # The SDKs do not check what a server sends against their types.
                cause = f"{self.setup.address} did not answer as the {self.setup.backend} API does"
                raise Failure(cause, "lost") from error
            attempt += 1

    @abstractmethod
    def close(self) -> None: ...

    @abstractmethod
    def _send(self, request: ModelRequest) -> Completion: ...

    def _http_error(self, status: int, body: object, headers: Mapping[str, str]) -> Failure:
        """Classify an HTTP error as a `Failure`."""
        setup, error = self.setup, body.get("error", body) if isinstance(body, dict) else body
        details = error if isinstance(error, dict) else {"message": error or ""}
        said = tidy(self._masked(str(details.get("message", ""))), 200)
        cause = f"HTTP {status}" + (f": {said}" if said else "")
        if status in (401, 403):
            # Omit the server's message, because some servers repeat part of the key in it.
            fault = "refused the key in" if self._key != _NO_KEY else "needs a key in"
            return Failure(f"{setup.address} {fault} {setup.key_variable} (HTTP {status})", "fatal")
        if status == 404:
            return Failure(f"{setup.address} has no model {setup.model} ({cause})", "fatal")
        if status == 402 or details.get("code") == "insufficient_quota":
            return Failure(f"the account is out of credit ({cause})", "fatal")
        if status in (408, 409, 429) or status >= 500:
            wait = -1.0
            with suppress(ValueError):
                wait = float(headers.get("retry-after", ""))
            return Failure(cause, "transient", wait)
        return Failure(cause, "refused")

    def _no_response(self, error: Exception, timed_out: bool) -> Failure:
        if type(error.__cause__).__name__ in ("ConnectError", "ConnectTimeout"):
            return Failure(f"cannot reach {self.setup.address}", "unreachable", 0.5)
        late = f"no reply within {self.setup.timeout:g} s (--api-timeout)"
        return Failure(late if timed_out else "the connection broke", "lost")

    def _masked(self, text: str) -> str:
        for secret in self._secrets:
            text = text.replace(secret, MASK)
        return text

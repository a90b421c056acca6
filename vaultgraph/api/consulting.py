"""An answer in prose, from a model."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from vaultgraph.api.searching import Searching
from vaultgraph.errors import VaultgraphError

if TYPE_CHECKING:
    from vaultgraph.results.deep import Response


class Consulting(Searching):
    def ask(
        self,
        question: str,
        *,
        save: bool = False,
        budget: int = 4000,
        backend: str | None = None,
        model: str | None = None,
        max_cost: float | None = None,
        api_timeout: float | None = None,
    ) -> Response:
        """A model's answer from `budget` tokens of passages. With `save`, it is filed as a note."""
        from vaultgraph.deep import ask, config

        setup = config.choose(
            backend=backend, model=model, max_cost=max_cost, api_timeout=api_timeout
        )
        if not setup.url:
            raise VaultgraphError(
                "`ask` needs a model to call: add --backend anthropic, openai or ollama. "
                "`vaultgraph query` gives the passages without one."
            )
        found = self.query(question, budget=min(budget, setup.token_budget))
        earlier = self._ask(lambda index: ask.saved_answers(index, found.passages))
        passages = [passage for passage in found.passages if passage.note not in earlier]
        response = ask.answer(setup, question, passages)
        if not (save and response.statements):
            return response
        return replace(response, saved=self._ask_afresh(lambda index: ask.save(index, response)))

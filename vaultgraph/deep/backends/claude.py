"""Sends requests to Claude through Anthropic's SDK."""

import base64
import os
from typing import Any, cast

import anthropic
from anthropic.types import ImageBlockParam, TextBlockParam

from vaultgraph.deep import prompts
from vaultgraph.deep.backends.base import Backend, Completion, ModelRequest
from vaultgraph.deep.config import Setup
from vaultgraph.deep.prices import Usage
from vaultgraph.deep.replies import CUT_OFF, REFUSED, schema_of

# For each stop reason, why the reply is unusable. Empty if it is usable.
FAULTS = {
    "end_turn": "",
    "stop_sequence": "",
    "max_tokens": CUT_OFF,
    "model_context_window_exceeded": "the model's context is too small; lower --token-budget",
    "refusal": REFUSED,
    "schema_enforcement_failed": "the reply does not fit the schema",
    "tool_use": "the model called a tool, though it was given none",
    "pause_turn": "the model paused before it was done",
}


class Claude(Backend):
    def __init__(self, setup: Setup) -> None:
        token = "" if os.environ.get(setup.key_variable) else os.environ.get("ANTHROPIC_AUTH_TOKEN")
        super().__init__(setup, (token or "").strip())
        self._client = anthropic.Anthropic(
            api_key=None if token else self._key,
            auth_token=self._key if token else None,
            base_url=setup.url,
            timeout=anthropic.Timeout(setup.timeout, connect=min(setup.timeout, 10)),
            max_retries=0,  # the SDK would repeat a request that timed out, and pay again
        )

    def close(self) -> None:
        self._client.close()

    def _send(self, request: ModelRequest) -> Completion:
        content: list[ImageBlockParam | TextBlockParam] = [
            {
                "type": "image",
                "source": {
                    "type": "base64",
                    "media_type": cast(Any, picture.media_type),
                    "data": base64.b64encode(picture.data).decode(),
                },
            }
            for picture in request.pictures
        ]
        content.append({"type": "text", "text": request.text})
        system: TextBlockParam = {
            "type": "text",
            "text": prompts.instructions(request.kind),
            "cache_control": {"type": "ephemeral"},
        }
        # The API refuses a schema that limits the length of a list.
        schema = schema_of(request.kind, limits=False)
        try:
            message = self._client.messages.create(
                model=self.setup.model,
                max_tokens=self.setup.max_output_tokens,
                system=[system],
                messages=[{"role": "user", "content": content}],
                output_config={"format": {"type": "json_schema", "schema": schema}},
            )
        except anthropic.APIStatusError as error:
            raise self._http_error(error.status_code, error.body, error.response.headers) from None
        except anthropic.APIError as error:
            raise self._no_response(error, isinstance(error, anthropic.APITimeoutError)) from None
        used = message.usage
        usage = Usage(
            int(used.input_tokens),
            int(used.output_tokens),
            int(used.cache_creation_input_tokens or 0),
            int(used.cache_read_input_tokens or 0),
        )
        text = "".join(block.text for block in message.content if block.type == "text")
        unknown = "the model stopped for a reason that this vaultgraph does not know"
        return Completion(text, usage, FAULTS.get(message.stop_reason or "end_turn", unknown))

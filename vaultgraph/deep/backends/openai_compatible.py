"""Sends requests to any server with OpenAI's chat API: OpenAI, Ollama, llama.cpp, vLLM."""

import base64
import json
import re
from urllib.parse import urlsplit

import openai
from openai.types.chat import ChatCompletionContentPartParam
from openai.types.shared_params import ResponseFormatJSONSchema

from vaultgraph.deep import prompts
from vaultgraph.deep.backends.base import Backend, Completion, Failure, ModelRequest
from vaultgraph.deep.config import Setup
from vaultgraph.deep.prices import Usage
from vaultgraph.deep.replies import CUT_OFF, REFUSED, schema_of

_FAULTS = {"length": CUT_OFF, "content_filter": REFUSED}


class OpenAICompatible(Backend):
    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self._client = openai.OpenAI(
            api_key=self._key,
            base_url=setup.url,
            timeout=openai.Timeout(setup.timeout, connect=min(setup.timeout, 10)),
            max_retries=0,  # the SDK would repeat a request that timed out, and pay again
        )
        # Not every server accepts these two parameters. `_send` adapts when one is rejected.
        self._takes_schema = True
        self._takes_max_tokens = urlsplit(setup.url).hostname != "api.openai.com"

    def close(self) -> None:
        self._client.close()

    def _send(self, request: ModelRequest) -> Completion:
        takes_schema, takes_max_tokens = self._takes_schema, self._takes_max_tokens
        try:
            return self._complete(request, takes_schema, takes_max_tokens)
        except Failure as failure:
            said = str(failure) if failure.kind == "refused" else ""
            if takes_schema and re.search("response_format|json_schema", said):
                self._takes_schema = False
            elif takes_max_tokens and "max_completion_tokens" in said:
                self._takes_max_tokens = False
            else:
                raise
        return self._send(request)

    def _complete(
        self, request: ModelRequest, takes_schema: bool, takes_max_tokens: bool
    ) -> Completion:
        schema, most = schema_of(request.kind), self.setup.max_output_tokens
        # A local server enforces the schema without showing it to the model, so repeat it here.
        system = f"{prompts.instructions(request.kind)}\nThe reply's schema: {json.dumps(schema)}"
        parts: list[ChatCompletionContentPartParam] = [
            {
                "type": "image_url",
                "image_url": {"url": f"data:{kind};base64,{base64.b64encode(data).decode()}"},
            }
            for kind, data in request.pictures
        ]
        parts.append({"type": "text", "text": request.text})
        shape: ResponseFormatJSONSchema = {
            "type": "json_schema",
            "json_schema": {"name": request.kind, "schema": schema, "strict": True},
        }
        try:
            completion = self._client.chat.completions.create(
                model=self.setup.model,
                messages=[
                    {"role": "system", "content": system},
                    {"role": "user", "content": parts if request.pictures else request.text},
                ],
                response_format=shape if takes_schema else openai.omit,
                max_tokens=most if takes_max_tokens else openai.omit,
                max_completion_tokens=openai.omit if takes_max_tokens else most,
            )
        except openai.APIStatusError as error:
            raise self._http_error(error.status_code, error.body, error.response.headers) from None
        except openai.APIError as error:
            raise self._no_response(error, isinstance(error, openai.APITimeoutError)) from None
        choice, used = completion.choices[0], completion.usage
        return Completion(
            choice.message.content or "",
            Usage(int(used.prompt_tokens), int(used.completion_tokens)) if used else None,
            REFUSED if choice.message.refusal else _FAULTS.get(choice.finish_reason, ""),
        )

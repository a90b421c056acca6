"""Defines the types of a model's replies and their JSON schemas, and parses replies into them."""

import json
import re
from functools import cache
from typing import Annotated, Any, Literal, TypeVar

import msgspec
from msgspec import Meta, Struct

from vaultgraph.text.normalize import clean, one_line, shorten
from vaultgraph.text.secrets.mask import mask

MOST_CONCEPTS = 10
MOST_RELATIONS = 8
MOST_SENTENCES = 8
# Why a reply is unusable, as the backends report it.
REFUSED = "the model refused"
CUT_OFF = "the reply was cut off; a smaller --token-budget may help"

_T = TypeVar("_T")
_THINKING = re.compile(r"\A\s*<think>.*?</think>", re.DOTALL)
_OBJECT_START = re.compile(r'\{\s*["}]')


class BadReply(Exception):
    """The message says what to fix."""


def _at_most(count: int) -> Meta:
    # The limit is in the schema only: a reply with too many items is truncated, not rejected.
    return Meta(extra_json_schema={"maxItems": count})


class Concept(Struct):
    name: str
    quote: str


class Relation(Struct):
    relation: Literal[
        "uses", "extends", "implements", "part_of", "compares_to", "contradicts", "depicts"
    ]
    target: str
    quote: str


class TextReply(Struct):
    summary: str
    concepts: Annotated[list[Concept], _at_most(MOST_CONCEPTS)]
    relations: Annotated[list[Relation], _at_most(MOST_RELATIONS)]


class PictureReply(TextReply):
    seen: str


class SummaryReply(Struct):
    summary: str


class Post(Struct):
    source: int
    concepts: Annotated[list[Concept], _at_most(3)]
    relations: Annotated[list[Relation], _at_most(3)]


class PostsReply(Struct):
    posts: Annotated[list[Post], _at_most(20)]


class Pair(Struct):
    source: int
    relation: Literal["extends", "contradicts", "implements", "uses", "compares_to"]
    target: int
    quote: str


class CompareReply(Struct):
    links: Annotated[list[Pair], _at_most(MOST_RELATIONS)]


class Sentence(Struct):
    text: str
    source: int
    quote: str


class ProseReply(Struct):
    sentences: Annotated[list[Sentence], _at_most(MOST_SENTENCES)]


SHAPES: dict[str, type] = {
    "read": TextReply,
    "picture": PictureReply,
    "posts": PostsReply,
    "summary": SummaryReply,
    "compare": CompareReply,
    "synthesis": ProseReply,
    "answer": ProseReply,
}


@cache
def schema_of(kind: str, *, limits: bool = True) -> dict[str, Any]:
    """Return a reply's schema with no `$ref` or open objects, as strict modes require."""
    whole = msgspec.json.schema(SHAPES[kind])

    def inline(node: dict[str, Any]) -> dict[str, Any]:
        node = whole["$defs"][node["$ref"].rpartition("/")[2]] if "$ref" in node else node
        if "properties" in node:
            fields = {name: inline(value) for name, value in node["properties"].items()}
            closed = {"required": list(fields), "additionalProperties": False}
            return {"type": "object", "properties": fields, **closed}
        if "items" in node:
            most = {"maxItems": node["maxItems"]} if limits else {}
            return {"type": "array", "items": inline(node["items"]), **most}
        return {"type": "string", **node}

    return inline(whole)


def parse(text: str, shape: type[_T]) -> _T:
    """Parse the first JSON object in `text` that fits `shape`, ignoring any text around it."""
    text, decoder = _THINKING.sub("", text), json.JSONDecoder(strict=False)
    problems, position = [], 0
    while start := _OBJECT_START.search(text, position):
        try:
            value, position = decoder.raw_decode(text, start.start())
            return msgspec.convert(value, shape, strict=False)
        except msgspec.ValidationError as error:
            problems.append(f"the reply does not fit the schema: {error}")
        except json.JSONDecodeError as error:
            where = f"{error.msg}, line {error.lineno} column {error.colno}"
            problems.append(f"the reply is cut off or is not valid JSON: {where}")
            position = max(error.pos, start.end())
        except (RecursionError, ValueError):
            break
    raise BadReply(tidy(problems[0], 300) if problems else "the reply holds no JSON object")


def tidy(text: str, limit: int) -> str:
    """Make a model's text safe to store: one line, with no terminal escapes or credentials."""
    return shorten(one_line(mask(clean(text))), limit)

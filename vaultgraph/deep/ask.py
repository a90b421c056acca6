"""Has a model answer a question, keeping only sentences whose quote is in the cited passage."""

import threading
from collections.abc import Mapping, Sequence
from contextlib import closing
from datetime import date

from vaultgraph.deep import backends, prompts
from vaultgraph.deep.backends.base import Failure, ModelRequest
from vaultgraph.deep.config import Setup
from vaultgraph.deep.quotes import QuoteFinder
from vaultgraph.deep.replies import MOST_SENTENCES, BadReply, ProseReply, parse, tidy
from vaultgraph.deep.runner import worst_cost
from vaultgraph.errors import VaultgraphError
from vaultgraph.results.deep import Response, Statement
from vaultgraph.results.query import Passage
from vaultgraph.text.secrets.mask import mask
from vaultgraph.text.tokens import tokens
from vaultgraph.vault import disk
from vaultgraph.vault.index.index import Index
from vaultgraph.vault.names import Namer
from vaultgraph.vault.note.escape import escape, escape_inline, inert
from vaultgraph.vault.note.frontmatter import Frontmatter
from vaultgraph.vault.note.link_list import place_label
from vaultgraph.vault.note.model_output import SEEN

FOLDER = "Answers"
TAG = "vg/answer"
_OVERHEAD = 600  # tokens of instructions and schema


def saved_answers(index: Index, passages: Sequence[Passage]) -> set[str]:
    """Return the paths of the passages' notes that are saved answers, which are not evidence."""
    paths = {passage.note for passage in passages} & index.listing.notes.keys()
    return {path for path in paths if TAG in index.record(path).properties.get("tags", ())}


def answer(setup: Setup, question: str, passages: Sequence[Passage]) -> Response:
    question = tidy(question, 2_000)
    if not passages:
        return Response(question)
    shown = [prompts.source(n, it.label, it.text) for n, it in enumerate(passages, 1)]
    text = "\n\n".join([*shown, f"The question: {question}"])
    if (worst := worst_cost(setup, tokens(text) + _OVERHEAD)) > setup.max_cost:
        raise VaultgraphError(f"the answer may cost up to ${worst:.2f}, which is over --max-cost")
    try:
        with closing(backends.connect(setup)) as backend:
            reply = backend.ask(ModelRequest("answer", text), threading.Event())
        if reply.fault:
            raise BadReply(reply.fault)
        sentences = parse(reply.text, ProseReply).sentences[:MOST_SENTENCES]
    except (Failure, BadReply) as error:
        raise VaultgraphError(f"the model gave no answer: {error}") from None

    statements, numbered = [], dict(enumerate(passages, 1))
    for sentence in sentences:
        it, said = numbered.get(sentence.source), tidy(sentence.text, 700)
        if it and said and (found := QuoteFinder([mask(it.text)]).find(sentence.quote)):
            is_seen = SEEN in it.text and SEEN not in found.text
            receipt = (it.source_file, it.source_location, f"{SEEN} " * is_seen + found.text)
            statements.append(Statement(said, it.label, it.note, *receipt))
    cost = setup.price.of(reply.usage) if setup.price and reply.usage else None
    dropped = len(sentences) - len(statements)
    return Response(question, tuple(statements), dropped, setup.model, cost)


def save(index: Index, response: Response) -> str:
    """Save an answer as a new note, which then belongs to the user. Return its path."""
    resolver = index.resolver()
    names = {ref.path: resolver.link_name(id) for id, ref in resolver.refs.items()}
    front = Frontmatter()
    front.set("tags", (TAG,))
    front.set("question", inert(response.question))
    front.set("answered_by", inert(tidy(response.model, 80)))
    front.set("added", date.today().isoformat())
    data = f"---\n{front}---\n{_body(response, names)}".encode()
    namer = Namer(path.rpartition("/")[2][:-3] for path in index.listing.notes)
    while True:
        path = f"{index.layout.prefix}{FOLDER}/{namer.note(response.question, ['answer'])}.md"
        if not (index.layout.root / path).exists():
            break
    disk.swap(index.layout.root / path, None, data, durable=True)
    return path


def _body(response: Response, names: Mapping[str, str]) -> str:
    numbered = list(enumerate(response.statements, 1))
    lines = [
        "> [!summary] Answer by a model",
        "> " + " ".join(f"{escape(it.text)} \\[{number}\\]" for number, it in numbered),
        "",
    ]
    for number, it in numbered:
        link = f"[[{names[it.note]}]]" if it.note in names else escape_inline(it.label)
        where = " ".join(filter(None, (link, place_label(it.source_location or "", ""))))
        lines.append(f"{number}. {where}: “{escape_inline(it.quote)}”")
    return "\n".join(lines) + "\n"

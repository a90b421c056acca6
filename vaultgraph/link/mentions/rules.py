"""Decides how certain it is that a title or a short name means the paper."""

from vaultgraph.link.mentions.context import Context
from vaultgraph.link.mentions.paper_names import Form, MentionTarget, PaperName, word_count
from vaultgraph.model import Provenance

EXTRACTED, INFERRED, AMBIGUOUS = Provenance
# A coined name this long is the same name in any case: "flashattention", "Roformer".
_UNMISTAKABLE = 7


def judge(name: PaperName, work: MentionTarget, context: Context) -> Provenance | None:
    """Return the provenance of a mention, or None if this occurrence is not one."""
    if context.in_address:
        return INFERRED if name.form is Form.TITLE and word_count(name.text) >= 5 else None
    if context.links_elsewhere(work):
        return None
    if name.form in (Form.TITLE, Form.SUBTITLE):
        return _title(name, work, context)
    if name.form in (Form.PHRASE, Form.TERM):
        return _term(name, work, context)
    return _short_name(name, work, context)


def _title(name: PaperName, work: MentionTarget, context: Context) -> Provenance | None:
    credited = context.credits(work)
    # A very long title is never part of a longer one: the words beside it are a venue or a name.
    if word_count(name.text) < 10 and context.in_longer_title and not credited:
        return None
    if name.form is Form.TITLE:
        return EXTRACTED
    set_off = context.quoted or context.is_label or context.capitalised
    return INFERRED if credited or set_off else AMBIGUOUS


def _term(name: PaperName, work: MentionTarget, context: Context) -> Provenance | None:
    sure = EXTRACTED if name.form is Form.PHRASE else INFERRED
    if context.credits(work):
        return sure
    if context.in_longer_title:
        return None
    if context.called_a_paper or context.links_to_a_paper:
        return sure
    words = word_count(name.text)
    if context.quoted:  # quotation marks around lower case may only introduce a term
        if not context.written.islower():
            return sure
        return INFERRED if context.paper_follows(work) else AMBIGUOUS
    if context.capitalised and words >= 4:
        return sure if words > 4 else INFERRED
    if context.implemented or context.is_label:
        return INFERRED if context.capitalised else AMBIGUOUS
    return AMBIGUOUS if context.capitalised and words > 1 and not context.is_code else None


def _short_name(name: PaperName, work: MentionTarget, context: Context) -> Provenance | None:
    if context.in_longer_name:
        return None
    written = context.written
    if name.form is Form.COINAGE:
        if written == name.text and not (written.isupper() and context.shouted):
            return INFERRED
        if not name.text.isupper() and (len(written) >= _UNMISTAKABLE or not written.isalpha()):
            return INFERRED
    if context.called_a_paper or context.describes(work) or context.credits(work):
        return INFERRED
    if written.islower() or context.in_proper_name:
        return None
    if context.implemented or context.links_to_a_paper:
        return INFERRED
    # In code or at the start of a sentence, even an everyday word may have a capital.
    explained = context.is_code or (context.opens_sentence and work.uses_as_word(written))
    return None if explained else AMBIGUOUS

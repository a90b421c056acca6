"""Strategies for the files of a small raw folder: notes, papers, code and tweets that interlink."""

import json
from functools import cache

from essays import essay
from hypothesis import strategies as st
from papers import HYBRIDS, PROPORTIONS, VARIETIES, paper

TREES = ("Ash", "Birch", "Cedar", "Elm")
PEOPLE = ("Carl Linnaeus", "Joseph Banks", "Agnes Arber")
TERMS = ("leaf litter", "root nodule")
# Each with its author and year. The last is never in the folder.
WORKS = {
    VARIETIES: ("Alfred Wallace", 1858),
    HYBRIDS: ("Gregor Mendel", 1866),
    PROPORTIONS: ("Godfrey Hardy", 1908),
    "The Effects of Cross and Self Fertilisation in the Vegetable Kingdom": (
        "Charles Darwin",
        1876,
    ),
}
MODULES = ("sow", "water", "reap")
# By id: the text, the author's handle, and the tweet that it replies to.
TWEETS = {
    101: ("The beans are up", "grower", None),
    102: ("The peas are up as well", "grower", 101),
    103: (f'Now reading "{HYBRIDS}" in the shed', "neighbour", 101),
    104: ("Frost tonight", "neighbour", None),
}


def _some(choices, most):
    return st.lists(st.sampled_from(tuple(choices)), max_size=most, unique=True).map(tuple)


def _note(title, trees, author, works, modules, terms):
    lines = [f"It grows by [[{tree}]]." for tree in trees]
    lines += [f'Read the paper "{work}" first.' for work in works]
    lines += [f"Then run `{module}_seeds()`." for module in modules]
    text = essay(title, *terms).partition("\n")[2] if terms else ""
    parts = (f"---\ntitle: {title}\nauthor: {author}\n---", "A tree.", *lines, text)
    return "\n\n".join(parts).encode()


@cache
def _paper(title, cited):
    entries = [f"{WORKS[it][0]}. {it}. {WORKS[it][1]}." for it in cited if it != title]
    return paper(title, WORKS[title][0], "Plants were grown and counted.", entries)


def _module(name, called, works):
    others = [it for it in called if it != name]
    lines = [f"from {it} import {it}_seeds" for it in others]
    lines += [f"def {name}_seeds(bed):", f'    """Follows "{", ".join(works) or "custom"}"."""']
    lines += [f"    {it}_seeds(bed)" for it in called]
    return "\n".join([*lines, "    return bed\n"]).encode()


def _tweets(ids):
    records = [
        {"id_str": str(id), "text": text, "user": {"screen_name": by}, "in_reply_to_status_id": to}
        for id, (text, by, to) in TWEETS.items()
        if id in ids
    ]
    return json.dumps(records).encode()


def _contents():
    for tree in TREES:
        parts = _some(TREES, 3), st.sampled_from(PEOPLE), _some(WORKS, 1), _some(MODULES, 1)
        yield f"{tree}.md", st.builds(_note, st.just(tree), *parts, _some(TERMS, 1))
    for title in list(WORKS)[:-1]:
        name = WORKS[title][0].split()[-1].lower()
        yield f"{name}.pdf", st.builds(_paper, st.just(title), _some(WORKS, 3))
    for module in MODULES:
        yield (
            f"{module}.py",
            st.builds(_module, st.just(module), _some(MODULES, 3), _some(WORKS, 1)),
        )
    for export in ("likes", "posts"):
        yield f"{export}.json", _some(TWEETS, 4).filter(bool).map(_tweets)


# For each file's name, a strategy for its bytes.
CONTENTS = dict(_contents())
names = st.sampled_from(tuple(CONTENTS))
files = names.flatmap(lambda name: st.tuples(st.just(name), CONTENTS[name]))
# All but one file of each kind, so that the last can arrive later.
folders = st.fixed_dictionaries(
    {
        name: it
        for name, it in CONTENTS.items()
        if name not in ("Elm.md", "mendel.pdf", "reap.py", "posts.json")
    }
)

"""Claims the links from one code file, each with the line that shows it."""

from collections.abc import Iterator

from vaultgraph.facts import Item
from vaultgraph.facts.code import Chain, Use
from vaultgraph.link.code.resolver import Resolver
from vaultgraph.link.code.scopes import File, Scope, Space
from vaultgraph.link.code.values import Value
from vaultgraph.link.drafts import Claim, Draft, Drafts, DraftView
from vaultgraph.model import Provenance
from vaultgraph.text.normalize import one_line
from vaultgraph.text.sentences import QUOTE_LENGTH

# With more candidates than this, a link would be a guess.
_FEW = 3

Target = tuple[str, Provenance]


def claims_of(file: File, resolver: Resolver, drafts: DraftView, new: Drafts) -> Iterator[Claim]:
    """Yield the file's claims, and put a draft for each outside package into `new`."""
    yield from _contents(file)
    quotes = _Quotes(drafts)
    seen: set[tuple[str, str, Target]] = set()
    used: list[Scope] = []
    # Imports go last, because a package import links to those of its files that are used.
    for use in sorted(file.module.uses, key=lambda use: use.relation == "imports"):
        scope = file.scope(use.scope)
        if use.relation == "imports":
            targets = list(_imported(use.targets[0], scope, resolver, used, new))
        elif values := _values(use, scope, resolver):
            used += [value.scope for value in values]
            targets = targets_of([value.scope.key for value in values], values[0].derived)
        else:
            continue
        source, relation = file.scope(use.holder).key, use.relation
        if relation == "inherits" and source != scope.key:
            relation = "references"  # the class has no note here, so its holder names the base
        for target in targets:
            if source and target[0] != source and (link := (source, relation, target)) not in seen:
                seen.add(link)
                if quote := quotes.at(source, use.line, use.targets[0][-1]):
                    yield Claim(source, target[0], relation, target[1], f"L{use.line}", quote)


def _contents(file: File) -> Iterator[Claim]:
    seen = set()
    for scope in file.scopes:
        if scope.key and scope.kind != "extension" and scope.key not in seen:
            seen.add(scope.key)
            holder = scope.parent or file
            owner = holder.extended
            while not (holder.key or (owner and owner.key and owner.file is file)):
                holder = holder.parent or file
            if holder.key:
                yield Claim(holder.key, scope.key, "contains", Provenance.EXTRACTED)
            if owner and owner.key and owner.key != holder.key:
                yield Claim(owner.key, scope.key, "contains", Provenance.EXTRACTED)


def _values(use: Use, scope: Scope, resolver: Resolver) -> list[Value]:
    if use.relation == "inherits":
        around = scope.parent or scope
        found = [v for chain in use.targets for v in resolver.evaluate(chain, around)]
    else:
        found = [v for chain in use.targets for v in resolver.callees(chain, scope)]
    if not found:  # as for most uses, which name a library or an untyped variable
        return found
    found = [value for value in found if value.scope.key and value.scope.kind != "file"]
    if len(found) > 1:
        found = list({value.scope.key: value for value in found}.values())
    if len(found) > 1:
        return resolver.overridden(found)
    # If only one of several possible values was resolved, the link is less certain.
    return [found[0]._replace(derived=True)] if found and len(use.targets) > 1 else found


def targets_of(keys: list[str], inferred: bool = False) -> list[Target]:
    distinct = list(filter(None, dict.fromkeys(keys)))
    if len(distinct) == 1:
        return [(distinct[0], Provenance.INFERRED if inferred else Provenance.EXTRACTED)]
    return [(key, Provenance.AMBIGUOUS) for key in distinct] if len(distinct) <= _FEW else []


def _imported(
    chain: Chain, scope: Scope, resolver: Resolver, used: list[Scope], packages: Drafts
) -> Iterator[Target]:
    """Yield the file and the definition that an import names, or else its outside package."""
    named = [value.scope for value in resolver.evaluate(chain, scope) if not value.form]
    if spaces := [found for found in named if isinstance(found, Space)]:
        keys = (s.file.key for s in used if s.parent and s.parent.space in spaces)
        yield from ((key, Provenance.EXTRACTED) for key in keys if key != scope.file.key)
        return
    files = [found for found in named if isinstance(found, File)]
    for length in range(len(chain) - 1, 0, -1):
        if files:
            break
        values = resolver.evaluate(chain[:length], scope)
        files = [value.scope for value in values if isinstance(value.scope, File)]
    files = files or [found.file for found in named]
    if files and files[0] is not scope.file:
        yield from targets_of([file.key for file in files])
        yield from targets_of([found.key for found in named if found.kind != "file"])
    elif not files and (name := scope.file.layout.package(scope, chain)):
        ecosystem = scope.file.rules.ecosystem
        key = f"package:{ecosystem}:{name}"
        packages[key] = Draft(key, Item("package", title=name, properties={"ecosystem": ecosystem}))
        yield key, Provenance.EXTRACTED


class _Quotes:
    def __init__(self, drafts: DraftView) -> None:
        self._drafts = drafts
        self._lines: dict[str, list[tuple[int, list[str]]]] = {}

    def at(self, key: str, line: int, name: str) -> str:
        """Return that line of the draft's source, cut to the part around `name` if it is long."""
        if key not in self._lines:
            blocks = (block for block in self._drafts[key].item.text if block.kind == "code")
            self._lines[key] = [(int(block.place[1:]), block.text.split("\n")) for block in blocks]
        quote = ""
        for start, lines in self._lines[key]:
            # A method that is written on its class's line cuts that line in two.
            if start <= line < start + len(lines) and (not quote or name not in quote):
                piece = lines[line - start]
                quote = piece if not quote or name in piece else quote
        if len(quote) > QUOTE_LENGTH:
            start = max(0, quote.find(name) - QUOTE_LENGTH // 3)
            quote = quote[start : start + QUOTE_LENGTH]
        return one_line(quote)

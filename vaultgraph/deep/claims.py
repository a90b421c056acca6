"""Turns a model's stored replies into claims and concepts. Every build does this, with no model."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from itertools import zip_longest

from msgspec.structs import replace

from vaultgraph.deep.names import Targets, new_concept
from vaultgraph.deep.units import LocatedQuote, Unit
from vaultgraph.link.drafts import Claim, Drafts
from vaultgraph.model import RELATIONS, Provenance
from vaultgraph.text.normalize import fold
from vaultgraph.vault.note.model_output import ModelOutput
from vaultgraph.vault.note.model_readings import Finding, Reading

# How many concepts one source may bring in alone. The rest wait until a second source names them.
_MOST_NEW_CONCEPTS = {"tweet": 0, "file": 3, "image": 4}
_MOST_NEW_BY_DEFAULT = 8


class ModelClaims:
    def __init__(
        self,
        units: Mapping[str, Unit],
        stored: Mapping[str, tuple[Reading, ...]],
        keys: Mapping[str, str],
        journal: Iterable[Reading],
    ) -> None:
        """`units` and `stored` are keyed by draft. `keys` gives the draft for a note's id."""
        self.units, self._stored, self._keys = units, stored, keys
        self.sources = [unit for key, unit in units.items() if key == unit.draft.key]
        self._in_journal: dict[tuple[str, str], list[Reading]] = {}
        for reading in journal:
            self._in_journal.setdefault((reading.kind, reading.version), []).append(reading)
        # What each source's note is to hold.
        self.readings = {unit.draft.key: self._gather(unit) for unit in self.sources}

    def stored(self, key: str, kind: str) -> list[Reading]:
        return [reading for reading in self._stored.get(key, ()) if reading.kind == kind]

    def current(self, key: str, kind: str, version: str) -> list[Reading]:
        """Return the parts of the most complete reading of this version of a source."""
        attempts: dict[int, dict[int, Reading]] = {}
        for it in (*self.stored(key, kind), *self._in_journal.get((kind, version), ())):
            if it.version == version:
                attempts.setdefault(it.parts, {}).setdefault(it.part, it)
        best = max(attempts, key=lambda parts: len(attempts[parts]) / max(1, parts), default=0)
        return [reading for _, reading in sorted(attempts.get(best, {}).items())]

    def is_done(self, unit: Unit, kind: str) -> bool:
        return _is_whole(self.current(unit.draft.key, kind, unit.version))

    def by_model(self, key: str) -> ModelOutput:
        unit, readings = self.units[key], self.readings.get(key, ())
        told = [it for it in readings if it.summary or it.seen]
        if not told:
            return ModelOutput(readings)
        best = next((it for it in told if it.kind == "summary"), told[0])
        outdated = best.version != unit.version
        return ModelOutput(readings, best.summary, outdated, best.seen, partial=best.parts > 1)

    def unit_of(self, id: str) -> Unit | None:
        return self.units.get(self._keys.get(id, ""))

    def claims(self, drafts: Drafts) -> list[Claim]:
        """Return the claims, and add to `drafts` the concepts that only a model has named."""
        targets = Targets(drafts)
        made = [(unit, list(self._claims(unit, targets))) for unit in self.sources]
        sharers = Counter(key for _, found in made for key in {claim.target for claim, _ in found})
        new: Drafts = {}
        for unit, found in made:
            alone = {claim.target: name for claim, name in found if claim.target not in drafts}
            for rank, (key, name) in enumerate(alone.items()):
                if sharers[key] > 1 or rank < _MOST_NEW_CONCEPTS.get(
                    unit.kind, _MOST_NEW_BY_DEFAULT
                ):
                    new.setdefault(key, new_concept(key, name))
        drafts.update(sorted(new.items()))
        return [claim for _, found in made for claim, _ in found if claim.target in drafts]

    def _gather(self, unit: Unit) -> tuple[Reading, ...]:
        key = unit.draft.key
        if unit.held or not (self._in_journal or key in self._stored):
            return self._stored.get(key, ())
        readings = []
        for kind in ("read", "summary", "compare"):
            current = self.current(key, kind, unit.version)
            readings += current
            # A source that has shrunk to one part needs no other summary than that part's.
            is_needless = kind == "summary" and any(
                it.version == unit.version and it.parts == 1 for it in readings
            )
            if not (_is_whole(current) or is_needless):
                read_again = {reading.section for reading in current}
                readings += (
                    self._still_quoted(unit, old)
                    for old in self.stored(key, kind)
                    if old not in current and not (old.section and old.section in read_again)
                )
        return tuple(readings)

    def _still_quoted(self, unit: Unit, old: Reading) -> Reading:
        """Keep the findings of an old reading whose quotes are still in the changed source."""
        kept = tuple(it for it in old.findings if self._evidence(unit, it))
        is_intact = all(it in kept or it.missed for it in old.findings)
        return replace(old, findings=kept, seen="", section=old.section if is_intact else "")

    def _evidence(self, unit: Unit, finding: Finding) -> LocatedQuote | None:
        quoted = self.unit_of(finding.note) if finding.back else unit
        if quoted and quoted.held and not finding.missed:  # its note stays as it is
            return LocatedQuote(quoted.draft.key, "", finding.quote)
        return quoted.locate(finding.quote, finding.name) if quoted else None

    def _claims(self, unit: Unit, targets: Targets) -> Iterator[tuple[Claim, str]]:
        """Yield each claim with its target's name, the first of every section before any second."""
        lists = [
            [it for it in reading.findings if (it.relation == "about") == is_concept]
            for reading in self.readings[unit.draft.key]
            for is_concept in (True, False)
        ]
        for finding in filter(None, (it for rank in zip_longest(*lists) for it in rank)):
            source = unit.draft.key
            if finding.note:
                target = self._keys.get(finding.note, "")
            elif finding.relation != "about" and fold(finding.name) == fold(unit.title):
                continue
            else:
                target = fold(finding.name) and targets.key_for(
                    finding.relation, finding.name, source
                )
            if not target or finding.relation not in RELATIONS:
                continue
            source, target = (target, source) if finding.back else (source, target)
            if found := self._evidence(unit, finding):
                source, receipt = found.draft, (Provenance.INFERRED, found.place, found.quote)
            elif finding.missed:
                receipt = (Provenance.AMBIGUOUS, "", finding.quote)
            else:
                continue
            yield Claim(source, target, finding.relation, *receipt), finding.name


def _is_whole(parts: list[Reading]) -> bool:
    return bool(parts) and len(parts) == parts[0].parts

"""Caches lookups that may depend on each other, so that no answer depends on what was asked first.

Queries that form a cycle are found by the path-based algorithm for strongly connected components.
They start empty and are evaluated in rounds, each on the answers of the round before, until none
grows. Only then are their answers cached.
"""

from collections import Counter, defaultdict
from collections.abc import Callable
from contextlib import suppress
from itertools import islice
from typing import Any, TypeVar, TypeVarTuple

_MAX_DEPTH = 20  # nested queries on Python's stack
# How often one answer may grow. `return [f()], {k: f()}` would make new types for a long time.
_MAX_GROWTHS = 12

_T = TypeVar("_T")
_Args = TypeVarTuple("_Args")
_Answer = tuple[Any, ...]
_Query = tuple[Callable[..., _Answer], tuple[Any, ...]]


class _TooDeep(Exception):
    """Unwinds Python's stack. The interrupted queries are run again, innermost first."""


class _NewMember(Exception):
    """Abandons a query that read from outside its component and was led back into it."""


class Memo:
    def __init__(self) -> None:
        self._answers: dict[Callable[..., _Answer], dict[tuple[Any, ...], _Answer]] = {}
        self._open: dict[_Query, int] = {}  # the queries with no final answer, numbered in order
        self._roots: list[int] = []  # the number of the first query of each open component
        self._path: list[_Query] = []  # the queries that are being computed, outermost first
        self._cyclic: set[_Query] = set()
        self._depth = 0
        # While a round evaluates a query: gives it the answers of the round before.
        self._previous: Callable[[_Query], _Answer] | None = None

    def cached(
        self, compute: Callable[[*_Args], tuple[_T, ...]]
    ) -> Callable[[*_Args], tuple[_T, ...]]:
        answers = self._answers[compute] = {}

        def ask(*args: *_Args) -> tuple[_T, ...]:
            answer = answers.get(args)
            return self._ask((compute, args)) if answer is None else answer

        return ask

    def _ask(self, query: _Query) -> _Answer:
        if query not in self._open:
            self._roots.append(len(self._open))
            self._open[query] = self._roots[-1]
            self._path.append(query)
            if self._depth > _MAX_DEPTH:
                raise _TooDeep
            try:
                self._compute()
            except _TooDeep:
                if self._depth:
                    raise
                while self._path:
                    with suppress(_TooDeep):
                        self._compute()
            if (answer := self._answers[query[0]].get(query[1])) is not None:
                return answer
        while self._roots[-1] > self._open[query]:
            self._roots.pop()
        self._cyclic.add(query)
        return self._previous(query) if self._previous else ()

    def _compute(self) -> None:
        """Compute the innermost query, and cache its component if that is now complete."""
        query, outer = self._path[-1], self._previous
        number, self._previous = self._open[query], None
        self._depth += 1
        try:
            answers = {query: query[0](*query[1])}
            while self._roots[-1] == number and query in self._cyclic:
                if answers := self._fixed_point(number):
                    break
        finally:
            self._depth, self._previous = self._depth - 1, outer
        self._path.pop()
        if self._roots[-1] == number:
            self._roots.pop()
            for member, answer in answers.items():
                self._answers[member[0]][member[1]] = answer
                self._open.popitem()
                self._cyclic.discard(member)

    def _fixed_point(self, root: int) -> dict[_Query, _Answer]:
        """Return the answers of the component, or nothing if it proved to have more members."""
        members = islice(reversed(self._open), len(self._open) - root)
        answers: dict[_Query, _Answer] = dict.fromkeys(members, ())
        readers: dict[_Query, set[_Query]] = defaultdict(set)
        growths: Counter[_Query] = Counter()

        def previous(other: _Query) -> _Answer:
            if other not in answers:
                raise _NewMember
            readers[other].add(query)
            return answers[other]

        self._previous, stale = previous, set(answers)
        while stale:
            computed = {}
            for query in stale:
                with suppress(_NewMember):
                    computed[query] = query[0](*query[1])
            if len(computed) < len(stale):
                return {}
            stale = set()
            for query, answer in computed.items():
                # Keep the old values: with fallbacks, answers could otherwise alternate for ever.
                merged = tuple(dict.fromkeys(answer + answers[query]))
                if len(merged) > len(answers[query]) and growths[query] < _MAX_GROWTHS:
                    answers[query] = merged
                    growths[query] += 1
                    stale |= readers[query]
        return answers

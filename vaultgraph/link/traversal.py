"""Finds the reachable nodes and the connected components of a graph."""

from collections.abc import Callable, Iterable
from typing import TypeVar

_T = TypeVar("_T")


def reachable(starts: Iterable[_T], following: Callable[[_T], Iterable[_T]]) -> dict[_T, None]:
    """Return the starts and all that they lead to, in the order of discovery."""
    found = dict.fromkeys(starts)
    waiting = list(found)
    while waiting:
        for node in following(waiting.pop()):
            if node not in found:
                found[node] = None
                waiting.append(node)
    return found


def components(count: int, edges: Iterable[tuple[int, int]]) -> list[list[int]]:
    """Group the numbers below `count` that the edges connect. Each group is sorted."""
    groups = [[node] for node in range(count)]
    for one, other in edges:
        smaller, larger = sorted((groups[one], groups[other]), key=len)
        for node in smaller if smaller is not larger else ():
            larger.append(node)
            groups[node] = larger
    return [sorted(group) for group in {id(group): group for group in groups}.values()]

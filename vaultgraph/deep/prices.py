"""Lists the models' prices, in US dollars per million tokens, and computes what usage costs."""

import re
from dataclasses import dataclass

_CACHE_WRITE = 1.25
_CACHE_READ = 0.1  # the most that any listed model charges


@dataclass(frozen=True, slots=True)
class Usage:
    input: int = 0
    output: int = 0
    cache_written: int = 0
    cache_read: int = 0


@dataclass(frozen=True, slots=True)
class Price:
    input: float
    output: float

    def of(self, usage: Usage) -> float:
        read = usage.input + usage.cache_written * _CACHE_WRITE + usage.cache_read * _CACHE_READ
        return (read * self.input + usage.output * self.output) / 1e6


FREE = Price(0, 0)

# Anthropic's list prices, from its pricing and model pages in December 2026.
LISTED = {
    "claude-fable-5-2": Price(8, 40),
    "claude-fable-5-1": Price(10, 50),
    "claude-fable-5": Price(10, 50),
    "claude-opus-5-6": Price(4, 20),
    "claude-opus-5-5": Price(4, 20),
    "claude-opus-5": Price(5, 25),
    "claude-opus-4-8": Price(5, 25),
    "claude-opus-4-7": Price(5, 25),
    "claude-opus-4-6": Price(5, 25),
    "claude-opus-4-5": Price(5, 25),
    "claude-sonnet-5-6": Price(2, 10),
    "claude-sonnet-5-5": Price(2, 10),
    "claude-sonnet-5": Price(2, 10),
    "claude-sonnet-4-6": Price(3, 15),
    "claude-haiku-5-5": Price(0.1, 0.5),
    "claude-haiku-4-5": Price(1, 5),
}


def listed_price(model: str) -> Price | None:
    return LISTED.get(re.sub(r"-\d{8}$", "", model))

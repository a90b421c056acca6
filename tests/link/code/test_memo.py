import random

import pytest

from vaultgraph.link.code import memo

SIZE = 8


def answers(rules, order):
    def compute(number):
        found = []
        for kind, other in rules[number]:
            if kind == "constant":
                found.append(other)
            elif kind == "indirect":  # which query is read depends on an answer
                found += (value for each in ask(other)[:2] for value in ask(each))
            elif kind == "union" or not found:
                found += ask(other)
        return tuple(dict.fromkeys(found))

    ask = memo.Memo().cached(compute)
    return {number: ask(number) for number in order}


@pytest.mark.parametrize("seed", range(4))
def test_answers_depend_neither_on_the_order_of_queries_nor_on_the_stack(seed, monkeypatch):
    chance, kinds = random.Random(seed), ["constant", "indirect", "union", "fallback"]
    for _ in range(250):
        rules = [
            [(chance.choice(kinds), chance.randrange(SIZE)) for _ in range(chance.randint(1, 3))]
            for _ in range(SIZE)
        ]
        expected = answers(rules, range(SIZE))
        monkeypatch.setattr(memo, "_MAX_DEPTH", chance.choice([0, 1, 2, 20]))
        assert answers(rules, chance.sample(range(SIZE), SIZE)) == expected, rules

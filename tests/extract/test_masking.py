from dataclasses import dataclass

import pytest

from vaultgraph.extract.masking import mask_facts
from vaultgraph.facts import Author, BibEntry, Block, Facts, Item, Ref
from vaultgraph.text.normalize import one_line
from vaultgraph.text.secrets.mask import MASK

WORD = "Tr0ub-" + "fake-77"
LINE = "a1B2c3D4" * 8


def document(*texts, **fields):
    blocks = tuple(Block("prose", text) for text in texts)
    return Facts((Item("document", text=blocks, **fields),))


def test_clean_facts_are_not_copied():
    facts = document("Choose a long password.", title="Advice")
    assert mask_facts(facts) is facts


def test_a_credential_is_masked_wherever_it_is_repeated():
    @dataclass(frozen=True)
    class Module:
        lines: tuple[tuple[int, str], ...]

    item = Item(
        "function",
        title=f"{WORD} on staging",
        aliases=(WORD,),
        authors=(Author(WORD),),
        properties={WORD: (WORD,), "year": 1921},
        text=(Block("code", f'def connect():\n    """Log in with password={WORD}."""'),),
    )
    facts = Facts(
        (item,), (WORD,), bibliography=(BibEntry("a", WORD),), module=Module(((2, WORD),))
    )
    masked = mask_facts(facts)
    assert WORD not in repr(masked)
    assert masked.items[0].title == f"{MASK} on staging"
    assert masked.items[0].properties["year"] == 1921
    assert mask_facts(masked) == masked


@pytest.mark.parametrize("before", ["", "password:", 'token = "', "--", "-----END PRIVATE KEY"])
@pytest.mark.parametrize("after", ["", ", then", ") or (", " if ready", '"'])
@pytest.mark.parametrize("setting", ["password: @", "password=@", 'secret = "@"'])
def test_the_texts_around_a_credential_do_not_hide_it(before, setting, after):
    masked = mask_facts(document(before, setting.replace("@", "swordfish"), after))
    assert masked.items[0].text[1].text == setting.replace("@", MASK)


def test_a_property_names_its_value():
    masked = mask_facts(document(properties={"password": "swordfish", "venue": "Nature"}))
    assert masked.items[0].properties == {"password": MASK, "venue": "Nature"}


def test_a_plain_word_is_masked_only_where_it_is_a_password():
    masked = mask_facts(document('import postgres\npassword = "postgres"'))
    assert masked.items[0].text[0].text == f'import postgres\npassword = "{MASK}"'


def test_every_stretch_of_the_text_is_still_a_quote():
    text = f"  See\n\n password:   swordfish\nand  password={WORD} or f(password=given, a)"
    line = one_line(text)
    quotes = [line[a:b].strip() for a in range(len(line)) for b in range(a + 2, len(line) + 1)]
    item = mask_facts(document(text, refs=tuple(Ref("cites", quote=q) for q in quotes))).items[0]
    masked = one_line(item.text[0].text)
    assert masked.count(MASK) == 2
    assert [ref.quote for ref in item.refs if ref.quote not in masked] == []


def test_a_private_key_split_over_paragraphs():
    masked = mask_facts(document("-----BEGIN PRIVATE " + "KEY-----", LINE, LINE[::-1], "Done."))
    assert [block.text for block in masked.items[0].text][1:] == [MASK, MASK, "Done."]

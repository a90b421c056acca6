import random

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from vaultgraph.errors import Unreadable
from vaultgraph.extract.decoding import decode
from vaultgraph.text.normalize import clean


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("utf-8-sig", "Café in Zürich"),
        ("utf-16", "Café in Zürich"),
        ("utf-32", "Café in Zürich"),
        ("utf-16-le", "Café in Zürich"),
        ("utf-16-be", "Café in Zürich"),
        ("utf-16-le", "機械学習の基礎\n説明"),
        ("utf-16-le", "Привет мир"),
        ("cp1252", "Café in Zürich, “cheap” at 5€"),
        ("cp1252", "Notes on Gödel, Poincaré, Ørsted and Ramón y Cajal"),
        ("cp1252", "Größe;Stück\nMaß für Köln;3\nGerät;12"),
        ("cp1252", "# Não há medições em março.\nlimit = 3"),
        ("cp1252", "The tide rises twice a day. " * 40 + "It’s the moon that does it."),
        ("cp1252", "Copyright © 2020. A naïve fit gave 20°C, and the gauge cost £500."),
        ("cp1251", "Это мои заметки о поиске в тексте."),
        ("gbk", "机器学习是人工智能的一个分支。"),
        ("gbk", "编号,名称,说明\n1,潮汐,每天两次的海水涨落\n"),
        ("big5", "機器學習是人工智慧的一個分支，這是我的筆記。"),
        ("cp932", "機械学習の基礎について説明します。"),
        ("euc_jp", "今日の会議は午後三時からです。センサーのデータを確認してください。"),
        ("cp949", "검색 엔진 설계에 관한 메모입니다."),
    ],
)
def test_reads_the_encoding(encoding, text):
    assert decode(text.encode(encoding)) == text


@given(st.text(st.characters(exclude_categories=["Cc", "Cs"], exclude_characters="\ufeff")))
@example("✓ done")
@example("• a\n• b")
@example("~{ab~}")
def test_valid_utf8_is_always_read_as_utf8(text):
    assert decode(text.encode()) == clean(text)


def test_a_declared_charset_is_used_unless_the_bytes_are_utf8():
    assert decode("мир".encode("koi8_r"), "koi8-r") == "мир"
    assert decode("мир".encode(), "koi8-r") == "мир"
    assert decode("Řeka teče".encode("cp1250"), "windows-1250") == "Řeka teče"
    assert decode("“5 €”".encode("cp1252"), "ISO-8859-1") == "“5 €”"


@pytest.mark.parametrize("label", ["no-such-charset", "utf-8", "base64"])
def test_a_false_label_is_ignored(label):
    assert decode("Un café au lait".encode("cp1252"), label) == "Un café au lait"


def test_text_that_breaks_its_declared_charset_is_refused():
    with pytest.raises(Unreadable, match="not valid euc-kr"):
        decode(b"<p>\xff\xff</p>", "euc-kr")


def test_padding_and_line_ends_are_cleaned():
    assert decode(b"one\r\ntwo" + b"\0" * 500) == "one\ntwo"


@pytest.mark.parametrize("data", [random.Random(1).randbytes(3000), b"\0" * 64, bytes(range(256))])
def test_binary_data_is_refused(data):
    with pytest.raises(Unreadable, match="binary"):
        decode(data)

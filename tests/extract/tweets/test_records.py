import contextlib
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from vaultgraph.errors import Unreadable, Unsupported
from vaultgraph.extract.options import Options
from vaultgraph.extract.tweets import fields
from vaultgraph.extract.tweets.dates import day_of
from vaultgraph.extract.tweets.reader import extract
from vaultgraph.facts import Author

ID = "1212161634206814211"  # of 1 January 2020
URL = f"https://x.com/ada/status/{ID}"
ADA = {"screen_name": "ada", "name": "Ada Lovelace"}


def read(source, dialect="json"):
    text = source if isinstance(source, str) else json.dumps(source, indent=1)
    return extract(text.encode(), Options(dialect=dialect))


def archive(part, *records):
    return read(f"window.YTD.{part} = {json.dumps(records, indent=1)}", "archive")


def words(facts):
    return ["\n\n".join(b.text for b in item.text if b.kind == "prose") for item in facts.items]


@pytest.mark.parametrize("part", ["tweets.part0", "tweets.part1", "tweet.part0"])
def test_archive_parts(part):
    (item,) = archive(part, {"tweet": {"id_str": "11", "full_text": "first frost"}}).items
    assert (item.kind, item.title, item.place) == ("tweet", "first frost", "L2")
    assert item.identifiers == ("tweet:11",)


@pytest.mark.parametrize("gap", [{}, {"expanded_url": None}])
def test_a_link_with_no_expansion_stays(gap):
    urls = [
        {"url": "short.example/a1", "expanded_url": "long.example/moss"},
        {"url": "short.example/b2", **gap},
    ]
    text = "see short.example/a1 and short.example/b2"
    tweet = {"id_str": "11", "full_text": text, "entities": {"urls": urls}}
    facts = archive("tweets.part0", {"tweet": tweet})
    assert words(facts) == ["see long.example/moss and short.example/b2"]


@pytest.mark.parametrize("dialect", ["archive", "json", "csv", "markdown"])
@pytest.mark.parametrize("part", ["direct_messages", "account", "deleted_tweets"])
def test_private_parts_are_refused_under_any_name(part, dialect):
    with pytest.raises(Unsupported, match="only tweets"):
        read(f'window.YTD.{part}.part0 = [{{"id_str": "1", "text": "private"}}]', dialect)


def test_an_archives_owner_is_known_from_a_reply_to_themselves():
    reply = {"in_reply_to_status_id_str": "1", "in_reply_to_screen_name": "ada"}
    facts = archive(
        "tweets.part0",
        {"tweet": {"id_str": "1", "full_text": "One"}},
        {"tweet": {"id_str": "2", "full_text": "Two", **reply}},
        {"tweet": {"id_str": "3", "full_text": "RT @babbage: Gears"}},
    )
    assert [item.title for item in facts.items] == ["@ada One", "@ada Two", "@babbage Gears"]
    assert facts.items[2].properties["retweeted_by"] == ("@ada",)


def test_a_retweet_is_its_original_and_a_quoted_tweet_is_kept():
    quoted = {"id_str": "1", "text": "Gears", "user": {"screen_name": "babbage"}}
    original = {"id_str": "2", "full_text": "Looms &amp; #cards a.example/?x&copy=1", "user": ADA}
    original |= {"quoted_status": quoted, "created_at": "Wed Sep 04 13:51:55 +0000 2019"}
    retweet = {"id_str": "3", "text": "RT @ada: Lo…", "user": {"screen_name": "mary"}}
    facts = read([retweet | {"retweeted_status": original}])
    item = facts.items[0]
    assert words(facts) == ["Looms & #cards a.example/?x&copy=1", "Gears"]
    assert item.title.startswith("@ada 2019-09-04 Looms")
    assert (item.authors, item.tags) == ((Author("Ada Lovelace", "ada"),), ("cards",))
    assert item.properties["retweeted_by"] == ("@mary",)
    assert [(ref.relation, ref.target) for ref in item.refs] == [("quotes", "tweet:1")]


def test_version_two_with_includes():
    reply = {"id": "2", "text": "Cut…", "note_tweet": {"text": "Whole"}, "author_id": "7"}
    reply["referenced_tweets"] = [{"type": "replied_to", "id": "1"}]
    includes = {
        "users": [{"id": "7", "username": "ada", "name": "Ada Lovelace", "public_metrics": {}}],
        "tweets": [{"id": "1", "text": "First", "edit_history_tweet_ids": ["1"]}],
    }
    facts = read({"data": [reply], "includes": includes})
    assert [item.title for item in facts.items] == ["@ada Whole", "First"]
    assert [item.place for item in facts.items] == ["L4", "L29"]
    assert facts.items[0].refs[0].target == "tweet:1"


def test_the_web_clients_envelopes():
    user = {"user_results": {"result": {"rest_id": "7", "legacy": ADA}}}
    result = {"rest_id": ID, "core": user, "legacy": {"id_str": ID, "full_text": "Looms"}}
    facts = read({"entries": [{"content": {"tweet_results": {"result": result}}}]})
    assert [item.title for item in facts.items] == ["@ada 2020-01-01 Looms"]


def test_a_bookmark_has_the_tweets_id_and_date_and_not_its_own():
    title = '(2) Ada Lovelace on X: "Looms" / X'
    bookmark = {"id": 99, "url": URL, "created_at": "2024-05-05", "title": title, "note": "Mine"}
    facts = read(f'{json.dumps(bookmark)}\n{{"url": "https://example.org", "title": "Other"}}')
    (item,) = facts.items
    assert (item.symbol, item.title) == (ID, "@ada 2020-01-01 Looms")
    assert item.text[-1].text == "Mine"
    assert facts.warnings == ("line 2: not a tweet, so it was left out",)


def test_a_damaged_line_costs_only_itself():
    facts = read('{"id_str":"1","text":"a"}\n{"id_str":"2","te\n{"id_str":"3","text":"c"}')
    assert words(facts) == ["a", "c"]
    assert facts.warnings[0].startswith("line 2: ")


@pytest.mark.parametrize("indent", [None, 2])
def test_a_cut_off_response_gives_what_came_before(indent):
    tweets = [{"id_str": str(n), "text": f"note {n}"} for n in (1, 2, 3)]
    facts = read(json.dumps({"statuses": tweets}, indent=indent)[:-25])
    assert words(facts) == ["note 1", "note 2"]
    assert "cut off" in facts.warnings[0]


@pytest.mark.parametrize(
    ("source", "dialect"),
    [
        ([{"id": 1, "text": "A review", "label": "tweet"}], "json"),
        ([{"id": ID, "content": "A chat", "channel_id": "4", "author": {"id": "2"}}], "json"),
        ([{"id_str": "1", "text": "Private", "recipient_id": 2}], "json"),
        ([{"id_str": "1", "screen_name": "ada", "description": "An account"}], "json"),
        ("id,date,text\n1,2020-01-01,A diary", "csv"),
        ("species,count\nowl,3", "csv"),
    ],
)
def test_other_data_is_not_taken_for_tweets(source, dialect):
    with pytest.raises(Unsupported):
        read(source, dialect)


@pytest.mark.parametrize("delimiter", [",", ";", "\t", "|"])
def test_tables_with_a_title_and_any_delimiter(delimiter):
    table = f'My export\n\nTweet Text,User Name,Tweet URL\n"Two\nlines",Ada Lovelace,{URL}\n'
    (item,) = read(table.replace(",", delimiter), "csv").items
    assert (item.title, item.place) == ("@ada 2020-01-01 Two lines", "L4")
    assert item.authors == (Author("Ada Lovelace", "ada"),)


def test_scraped_bylines_counters_and_previews():
    text = "Ada\n@ada\n·\nJan 1, 2020\nThe year was\n1843\nexample.org\nA page\n4\n1.2K"
    facts = read(f'text,likes,retweets,url\n"{text}",1.2K,4,{URL}', "csv")
    assert [block.text for block in facts.items[0].text] == [
        "The year was\n1843",
        "example.org\nA page",
    ]


@pytest.mark.parametrize("ruined", ["1.21216E+18", "1212161634206810000"])
def test_ids_that_a_spreadsheet_rounded(ruined):
    facts = read(f"tweet_id,text,url\n{ruined},One,\n{ruined},Two,\n{ruined},Three,{URL}", "csv")
    assert len({item.symbol for item in facts.items}) == 3
    assert [item.properties.get("url") for item in facts.items] == [None, None, URL]
    assert facts.warnings[0].startswith("lines 2, 3: a spreadsheet rounded")


def test_a_stray_quotation_mark_costs_only_its_row():
    facts = read('tweet_id,text\n1,"open\n2,"closed"\n3,plain', "csv")
    assert words(facts) == ["closed", "plain"]
    assert facts.warnings[0].startswith("line 2: ")


@pytest.mark.parametrize(
    "written",
    [
        "2020-03-15T01:00:00+02:00",
        "Mar 14, 2020",
        "14 March 2020",
        "3/14/20",
        "14.03.2020",
        "43904",
    ],
)
def test_dates(written):
    assert day_of(written) == "2020-03-14"


def test_a_date_that_could_be_two_is_not_guessed():
    facts = read("tweet_id,text,date\n20,Looms,01/02/2009", "csv")
    assert "date" not in facts.items[0].properties
    assert "date is unclear" in facts.warnings[0]


KEYS = st.sampled_from(
    (
        *fields.ID,
        *fields.TEXT[:5],
        *fields.AUTHOR,
        *fields.QUOTED,
        *fields.RETWEETED,
        "url",
        "legacy",
        "entities",
        "urls",
        "created_at",
        "referenced_tweets",
        "note_tweet",
    )
)
VALUES = st.recursive(
    st.none() | st.integers() | st.floats() | st.text() | st.sampled_from([ID, URL, "RT @a: b"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner),
)


@given(st.dictionaries(KEYS, VALUES), st.sampled_from(["", "window.YTD.tweets.part0 = "]))
def test_any_record_is_read_or_refused(record, prefix):
    with contextlib.suppress(Unsupported, Unreadable):
        facts = read(prefix + json.dumps([{"id_str": "1", "text": "a"} | record]))
        assert all(item.title and item.symbol for item in facts.items)

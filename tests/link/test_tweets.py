import json

from linking import run

from vaultgraph.extract.options import Options
from vaultgraph.extract.tweets.reader import extract
from vaultgraph.facts import Author, Block, Facts, Item
from vaultgraph.link.assemble import assemble
from vaultgraph.link.drafts import Source
from vaultgraph.link.tweets.tweets import link_tweets
from vaultgraph.model import SourceFile


def source(name, *records, part=""):
    prefix = f"window.YTD.{part}.part0 = " if part else ""
    facts = extract((prefix + json.dumps(records)).encode(), Options(dialect="json"))
    return Source(SourceFile("raw", name), name, facts)


def tweet(number, text, by="ada", parent=None, **more):
    record = {"id_str": str(number), "text": text, "in_reply_to_status_id": parent}
    return record | {"user": {"screen_name": by}} | more


def files(draft):
    return [source.file.path for source in draft.sources]


def test_the_fullest_copy_wins_and_the_others_fill_its_gaps():
    like = source("like.js", {"like": {"tweetId": "1", "fullText": "Looms weave"}}, part="like")
    cut = source("a.json", tweet(1, "Looms…", note="Mine"), tweet(1, "Looms…"))
    (draft,) = assemble([cut, like]).values()
    assert files(draft) == ["like.js", "a.json"]
    assert (draft.item.title, draft.item.authors) == ("@ada Looms weave", (Author("", "ada"),))
    assert draft.item.properties["url"] == "https://x.com/ada/status/1"
    assert draft.item.text[-1].text == "Mine"


def test_a_thread_reads_whole_on_its_first_tweet():
    thread = [tweet(10, "Three", parent=9), tweet(9, "Two", parent=1), tweet(1, "One")]
    drafts = assemble([source("a", *thread, tweet(11, "Aside", by="mary", parent=1))])
    claims = run(link_tweets, drafts)
    assert [claim.relation for claim in claims] == ["replies_to"] * 3
    summaries = {key: [b.text for b in d.item.summary] for key, d in drafts.items()}
    assert {key: text for key, text in summaries.items() if text} == {"raw/a::1": ["Two", "Three"]}


def test_replies_in_a_circle_make_no_thread():
    drafts = assemble([source("a", tweet(1, "One", parent=2), tweet(2, "Two", parent=1))])
    assert len(run(link_tweets, drafts)) == 2
    assert not any(draft.item.summary for draft in drafts.values())


def test_any_text_with_a_tweets_address_links_to_it():
    block = Block("markdown", "First.\nSee https://twitter.com/ada/status/1?s=20 on looms.", "L3")
    note = Source(SourceFile("raw", "n.md"), "n", Facts((Item("document", text=(block,)),)))
    (claim,) = run(link_tweets, assemble([note, source("a", tweet(1, "One"))]))
    assert (claim.target, claim.relation, claim.place) == ("raw/a::1", "links_to", "L4")
    assert claim.quote.startswith("See https")


def test_a_long_post_completes_its_cut_off_tweet():
    whole, when = "The engine weaves algebraical patterns. " * 9 + "End.", "2023-05-05T10:00:00Z"
    cut = {"id_str": "1", "full_text": whole[:270] + "… https://t.co/a", "created_at": when}
    long = {"noteTweet": {"noteTweetId": "2", "createdAt": when, "core": {"text": whole}}}
    drafts = assemble(
        [source("t.js", {"tweet": cut}, part="tweets"), source("n.js", long, part="note_tweet")]
    )
    (draft,) = drafts.values()
    assert (draft.item.text[0].text, draft.item.identifiers[0]) == (whole, "tweet:1")
    assert files(draft) == ["n.js", "t.js"]


def test_a_bare_retweet_joins_its_original():
    retweet = tweet(2, "RT @ada: Lo…", by="mary")
    full = source("b", retweet | {"retweeted_status": tweet(1, "Looms")})
    drafts = assemble([source("a", retweet), full])
    assert [(d.item.title, files(d)) for d in drafts.values()] == [("@ada Looms", ["b", "a"])]

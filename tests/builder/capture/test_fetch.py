import gzip
from dataclasses import replace

import pytest

from vaultgraph.builder.capture.fetch import fetch, is_public
from vaultgraph.errors import VaultgraphError
from vaultgraph.limits import Limits

LIMITS = Limits(file_megabytes=1)


def test_which_addresses_are_public():
    """Nothing is connected to or looked up."""
    private = """127.0.0.1 10.1.2.3 172.16.0.1 192.168.1.1 169.254.1.1 100.64.0.1 0.0.0.0 224.0.0.1
        255.255.255.255 :: ::1 fe80::1%eth0 fd00::1 fec0::1 ff02::1 ::ffff:10.0.0.1 ::10.0.0.1
        64:ff9b::10.0.0.1 2002:a00:1::"""
    public = "93.184.216.34 2606:2800:220:1::1 ::ffff:93.184.216.34 64:ff9b::93.184.216.34"
    assert list(filter(is_public, (private + " " + public).split())) == public.split()


def test_a_redirect_from_public_to_private_is_refused_unconnected(public, private, web):
    inside = private.serve("/page", b"inside")
    outside = public.serve("/out", status=302, Location=inside)
    for start in (outside, private.serve("/start", status=302, Location=outside)):
        with pytest.raises(VaultgraphError, match="redirects to a private address"):
            fetch(start, web, LIMITS)
    assert (private.connections, private.asked) == (1, ["/start"])


def test_other_redirects_are_followed(public, private, web):
    for server in (public, private):
        end = server.serve("/caf%C3%A9%20menu", b"here")
        download = fetch(server.serve("/a", status=301, Location="caf%C3%A9 menu"), web, LIMITS)
        assert (download.url, download.data) == (end, b"here")


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        ({"status": 404}, "404 Not Found"),
        ({"status": 302, "Location": "/it"}, "more than 10 times"),
        ({"status": 302, "Location": "file:///no/such/file"}, "only http and https"),
        ({"body": b"half", "Content_Length": "8"}, "cut off"),
        ({"body": gzip.compress(b"abc" * 99)[:-9], "Content_Encoding": "gzip"}, "cut off"),
        ({"body": b"x", "Content_Encoding": "br"}, "compressed"),
        ({"Content_Length": "2000000"}, "file_megabytes = 1"),
        ({"body": bytes(1_100_000)}, "file_megabytes = 1"),
        ({"body": gzip.compress(bytes(5_000_000)), "Content_Encoding": "gzip"}, "file_megabytes"),
    ],
)
def test_a_bad_answer_names_its_cause(public, web, answer, cause):
    with pytest.raises(VaultgraphError, match=cause):
        fetch(public.serve("/it", **answer), web, LIMITS)


def test_gzip_is_unpacked(public, web):
    url = public.serve("/it", gzip.compress(b"words"), Content_Encoding="gzip")
    assert fetch(url, web, LIMITS).data == b"words"


def test_a_silent_server(public, web):
    url = public.handle("/it", lambda handler: public.closing.wait())
    with pytest.raises(VaultgraphError, match="silent"):
        fetch(url, replace(web, timeout=0.2), LIMITS)


@pytest.mark.parametrize("start", [b"HTTP/1.0 200 OK\r\nX-Slow: ", b"HTTP/1.0 200 OK\r\n\r\n"])
def test_a_server_that_never_ends(public, web, start):
    def drip(handler):
        handler.wfile.write(start)
        while not public.closing.wait(0.05):
            handler.wfile.write(b"a")

    with pytest.raises(VaultgraphError, match="seconds = 1"):
        fetch(public.handle("/it", drip), web, Limits(seconds=1))

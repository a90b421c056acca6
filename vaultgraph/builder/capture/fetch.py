"""Downloads one URL within time and size limits, refusing redirects into a private network."""

import http.client
import ipaddress
import socket
import ssl
import threading
import time
import zlib
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from email.message import Message
from urllib.parse import SplitResult, quote, urljoin, urlsplit

from vaultgraph import __version__
from vaultgraph.errors import OverLimit, VaultgraphError
from vaultgraph.limits import Limits

_MOST_REDIRECTS = 10
_CHUNK = 1 << 16
_URL_SIGNS = "%/:?#[]@!$&'()*+,;="
_HEADERS = {"User-Agent": f"vaultgraph/{__version__}", "Accept": "*/*", "Accept-Encoding": "gzip"}
# IPv6 ranges whose addresses embed an IPv4 address in their last four bytes.
_WRAPPERS = tuple(map(ipaddress.ip_network, ("::ffff:0:0/96", "64:ff9b::/96", "::/96")))


def is_public(address: str, port: int = 0) -> bool:
    """Whether a numeric IP address is on the public internet."""
    ip = ipaddress.ip_address(address.partition("%")[0])
    if isinstance(ip, ipaddress.IPv6Address):
        if any(ip in wrapper for wrapper in _WRAPPERS):
            ip = ipaddress.IPv4Address(ip.packed[-4:])
        elif ip.sixtofour:
            ip = ip.sixtofour
        elif ip.is_site_local:
            return False
    return ip.is_global and not ip.is_multicast and not ip.is_reserved


@dataclass(frozen=True, slots=True)
class Web:
    """The endpoints and network rules to use. Tests substitute their own servers."""

    arxiv: str = "https://arxiv.org"
    oembed: str = "https://publish.twitter.com/oembed"
    is_public: Callable[[str, int], bool] = is_public
    timeout: float = 30  # of the socket, in seconds


@dataclass(frozen=True, slots=True)
class Download:
    url: str  # after any redirects
    data: bytes
    headers: Message


def fetch(url: str, web: Web, limits: Limits) -> Download:
    downloader = _Downloader(web, limits)
    try:
        return downloader.follow(url)
    except (OSError, http.client.HTTPException, zlib.error, ValueError) as error:
        if downloader.is_late():
            cause = limits.refusal("seconds", "the download took too long")
        elif isinstance(error, TimeoutError):
            cause = f"the server was silent for {web.timeout:g} seconds"
        elif isinstance(error, http.client.IncompleteRead | zlib.error):
            cause = "the download was cut off or damaged"
        elif isinstance(error, http.client.HTTPException):
            cause = "the server gave no proper answer"
        else:
            cause = getattr(error, "strerror", None) or str(error)
        raise VaultgraphError(cause) from error


class _Downloader:
    def __init__(self, web: Web, limits: Limits) -> None:
        self._web, self._limits = web, limits
        self._deadline = time.monotonic() + limits.seconds
        self._was_public = False

    def is_late(self) -> bool:
        return time.monotonic() >= self._deadline

    def follow(self, url: str) -> Download:
        for _ in range(_MOST_REDIRECTS + 1):
            with self._get(_checked(url)) as response:
                location = response.getheader("Location")
                if response.status in (301, 302, 303, 307, 308) and location:
                    url = urljoin(url, quote(location, _URL_SIGNS, "latin-1"))
                elif response.status != 200:
                    reason = http.client.responses.get(response.status, "")
                    raise VaultgraphError(f"the server answered {response.status} {reason}".strip())
                else:
                    return Download(url, self._body(response), response.headers)
        raise VaultgraphError(f"it redirects more than {_MOST_REDIRECTS} times")

    @contextmanager
    def _get(self, url: SplitResult) -> Iterator[http.client.HTTPResponse]:
        host, is_secure = (url.hostname or "").encode("idna").decode(), url.scheme == "https"
        port = url.port or (443 if is_secure else 80)
        with closing(self._connect(host, port)) as sock, self._until_deadline(sock):
            connection = http.client.HTTPConnection(host, port)
            connection.default_port = 443 if is_secure else 80
            connection.sock = sock
            if is_secure:
                context = ssl.create_default_context()
                connection.sock = context.wrap_socket(sock, server_hostname=host)
            with closing(connection):
                target = (url.path or "/") + (url.query and f"?{url.query}")
                connection.request("GET", quote(target, _URL_SIGNS), headers=_HEADERS)
                with connection.getresponse() as response:
                    yield response

    def _connect(self, host: str, port: int) -> socket.socket:
        """Connect, resolving the host only once so that the address checked is the one used."""
        failure: Exception = VaultgraphError(f"{host} has no address")
        for family, kind, _, _, address in socket.getaddrinfo(host, port, type=socket.SOCK_STREAM):
            public = self._web.is_public(str(address[0]), port)
            if self._was_public and not public:
                failure = VaultgraphError(f"it redirects to a private address ({host})")
                continue
            if self.is_late():
                raise TimeoutError
            sock = socket.socket(family, kind)
            try:
                sock.settimeout(min(self._web.timeout, self._deadline - time.monotonic() + 0.1))
                sock.connect(address)
            except OSError as error:
                sock.close()
                failure = error
            else:
                self._was_public = public
                return sock
        raise failure

    @contextmanager
    def _until_deadline(self, sock: socket.socket) -> Iterator[None]:
        """Shut the socket at the deadline, as a server that trickles bytes never times out."""

        def shut_down() -> None:
            with suppress(OSError):
                duplicate.shutdown(socket.SHUT_RDWR)

        with sock.dup() as duplicate:  # wrapping in TLS detaches the original socket
            timer = threading.Timer(self._deadline - time.monotonic() + 0.05, shut_down)
            timer.daemon = True
            timer.start()
            try:
                yield
            finally:
                timer.cancel()

    def _body(self, response: http.client.HTTPResponse) -> bytes:
        self._check_size(response.length or 0)
        coding = response.getheader("Content-Encoding", "").strip().lower()
        if coding not in ("", "identity", "gzip", "x-gzip", "deflate"):
            raise VaultgraphError("the server compressed it in a way that was not asked for")
        is_compressed = coding not in ("", "identity")
        unpacker = zlib.decompressobj(32 + zlib.MAX_WBITS) if is_compressed else None
        parts, size = [], 0
        while chunk := response.read(_CHUNK):
            # Deflate grows data about a thousandfold at most, so one chunk fits in memory.
            parts.append(unpacker.decompress(chunk) if unpacker else chunk)
            size += max(len(parts[-1]), len(chunk))
            self._check_size(size)
        if response.length or self.is_late() or (unpacker and not unpacker.eof):
            raise http.client.IncompleteRead(b"")
        return b"".join(parts)

    def _check_size(self, size: int) -> None:
        if size > self._limits.file_megabytes * 1e6:
            raise OverLimit(self._limits.refusal("file_megabytes", "it is too large"))


def _checked(url: str) -> SplitResult:
    parts = urlsplit(url)
    if parts.scheme not in ("http", "https") or not parts.hostname:
        raise VaultgraphError("only http and https addresses are fetched")
    if parts.username is not None:
        raise VaultgraphError("an address with a user name or password is not fetched")
    return parts

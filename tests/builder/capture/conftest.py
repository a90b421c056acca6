import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from vaultgraph.builder.capture.fetch import Web


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        with suppress(OSError):
            self.server.pages.get(self.path.partition("?")[0], lambda h: h.send_error(404))(self)

    def log_message(self, *arguments):
        pass


class Server(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.pages, self.asked, self.connections = {}, [], 0
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.closing = threading.Event()

    def verify_request(self, request, address):
        self.connections += 1
        return True

    def serve(self, path, body=b"", status=200, **headers):
        def answer(handler):
            handler.send_response(status)
            for name, value in headers.items():
                handler.send_header(name.replace("_", "-"), value)
            handler.end_headers()
            handler.wfile.write(body)

        return self.handle(path, answer)

    def handle(self, path, answer):
        self.pages[path] = answer
        return self.url + path


def running():
    with Server() as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.closing.set()
        server.shutdown()


public = pytest.fixture(running, name="public")
private = pytest.fixture(running, name="private")


@pytest.fixture
def web(public):
    """A world in which one server on loopback is the whole internet."""
    return Web(public.url, f"{public.url}/oembed", lambda _, port: port == public.server_port)

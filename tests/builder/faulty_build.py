"""For each number on stdin, run `vaultgraph update` in a child that fails at that point.

kill, interrupt   a real signal just before its Nth rename, or opening of a file to write
full              no file may grow past N bytes, which fails writes as a full disk does
"""

import os
import resource
import signal
import sys

import jinja2.sandbox  # noqa: F401
import yaml  # noqa: F401

import vaultgraph.builder.notes.write
import vaultgraph.builder.pipeline
import vaultgraph.cli.build


def update(fault, vault, left):
    def count(event, arguments):
        nonlocal left
        writes = event == "os.rename" or (event == "open" and arguments[1] in ("w", "wb"))
        left -= writes
        if writes and left == 0:
            os.kill(os.getpid(), signal.SIGKILL if fault == "kill" else signal.SIGINT)

    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    os.dup2(1, 2)
    if fault == "full":
        resource.setrlimit(resource.RLIMIT_FSIZE, (left, left))
    else:
        signal.signal(signal.SIGINT, signal.default_int_handler)
        sys.addaudithook(count)
    sys.argv = ["vaultgraph", "update", "--vault", vault]
    try:
        vaultgraph.cli.main()
    except SystemExit as exit:
        os._exit(exit.code)


for line in sys.stdin:
    if (child := os.fork()) == 0:
        update(*sys.argv[1:], int(line))
    print(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), flush=True)

"""Lists the standard libraries of languages whose import syntax does not mark them."""

import re
import sys

_NAMES = {
    "c": "assert complex ctype errno fenv float inttypes iso646 limits locale math setjmp signal "
    "stdalign stdarg stdatomic stdbool stddef stdint stdio stdlib stdnoreturn string tgmath "
    "threads time uchar wchar wctype alloca arpa asm bits dirent dlfcn endian err fcntl features "
    "fnmatch getopt glob grp iconv immintrin intrin io langinfo libgen linux malloc memory net "
    "netdb netinet poll pthread pwd regex sched semaphore spawn strings sys syslog termios "
    "unistd utime windows winsock2 std",
    "gem": "base64 benchmark bigdecimal cgi csv date delegate digest english English erb etc "
    "fileutils find forwardable io ipaddr json logger monitor net open3 openssl optparse ostruct "
    "pathname pp rbconfig securerandom set shellwords singleton socket stringio strscan tempfile "
    "thread time timeout tmpdir uri yaml zlib",
    "maven": "java javax jdk sun kotlin scala",
    "nuget": "System",
    "swift": "Swift Foundation Dispatch Darwin Glibc XCTest Testing PackageDescription",
    "luarocks": "bit coroutine debug ffi io jit math os package string table utf8",
    "cran": "base compiler graphics grDevices grid methods parallel splines stats tools utils",
    "julia": "Base Core Main Dates Distributed InteractiveUtils Libdl LinearAlgebra Logging "
    "Markdown Pkg Printf Random Serialization SparseArrays Statistics Test TOML Unicode UUIDs",
    "zig": "std builtin root",
    "npm": "assert async_hooks buffer child_process cluster console constants crypto dgram "
    "diagnostics_channel dns domain events fs http http2 https inspector module net os path "
    "perf_hooks process punycode querystring readline repl stream string_decoder timers tls tty "
    "url util v8 vm wasi worker_threads zlib",
    # With the modules that were added or removed after 3.11, so that every Python links alike.
    "pypi": "aifc annotationlib asynchat asyncore audioop cgi cgitb chunk compression crypt "
    "distutils imghdr imp lib2to3 mailcap msilib nis nntplib ossaudiodev pipes smtpd sndhdr spwd "
    "sunau telnetlib uu xdrlib __main__ _typeshed " + " ".join(sys.stdlib_module_names),
}
STANDARD = {ecosystem: frozenset(names.split()) for ecosystem, names in _NAMES.items()}
_FIRST = re.compile(r"<?(\w*)")
_CPP_HEADER = re.compile(r"<[a-z_]+>")


def is_standard(ecosystem: str, name: str) -> bool:
    if ecosystem == "c" and _CPP_HEADER.fullmatch(name):
        return True
    first = _FIRST.match(name)
    return bool(first and first[1] in STANDARD.get(ecosystem, ()))

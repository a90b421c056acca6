"""Decides which files and folders are left out by default, and gives the reason.

A name that people also give their own folders (`build`, `vendor`, `env`) is not enough to exclude
one. There must also be evidence beside the folder or inside it.
"""

import os
import re
from collections.abc import Set
from functools import cached_property

from vaultgraph.builder.sources.ignore_patterns import IGNORE_FILES

_DEPENDENCIES = "dependency folder"
_OUTPUT = "build output"
_ENVIRONMENT = "virtual environment"
_SYSTEM = "system or editor litter"
_SECRET = "may hold keys or passwords"
_PARTIAL = "unfinished download"
_ARCHIVE_APP = "viewer of a Twitter archive"
_ARCHIVE_PRIVATE = "Twitter messages or account data"


def _table(names_by_reason: dict[str, str]) -> dict[str, str]:
    return {name: reason for reason, names in names_by_reason.items() for name in names.split()}


_FOLDERS = _table(
    {
        "version control data": ".git .hg .svn .bzr .jj _darcs",
        _DEPENDENCIES: "node_modules bower_components jspm_packages site-packages dist-packages "
        "__pypackages__ elm-stuff lua_modules",
        _ENVIRONMENT: ".venv .tox .nox",
        _OUTPUT: "__pycache__ cmakefiles zig-cache zig-out dist-newstyle",
        "Graphify's output": "graphify-out",
        _SYSTEM: "__macosx $recycle.bin lost+found @eadir #recycle",
    }
) | {"system volume information": _SYSTEM}
_FOLDER_SUFFIXES = _table(
    {
        _OUTPUT: ".egg-info .dist-info .dsym",
        "project settings of an editor": ".xcodeproj .xcworkspace",
        _PARTIAL: ".download",
    }
)
_FOLDER_MARKERS = {
    "vaultgraph.toml": "another vault's output",
    "pyvenv.cfg": _ENVIRONMENT,
    "conda-meta": _ENVIRONMENT,
    "CMakeCache.txt": _OUTPUT,
    "build.ninja": _OUTPUT,
    "CACHEDIR.TAG": "cache folder",
}

# Files that indicate a build tool, in lower case. A leading `*` stands for any stem.
_PYTHON = "pyproject.toml setup.py setup.cfg"
_JVM = "pom.xml build.gradle build.gradle.kts build.sbt build.xml project.clj"
_NATIVE = "cmakelists.txt meson.build makefile configure.ac *.xcodeproj"
_DOTNET = "*.csproj *.fsproj *.vbproj *.vcxproj"
_NODE = "package.json tsconfig.json deno.json"
_ANY_TOOL = f"{_PYTHON} {_JVM} {_NATIVE} {_NODE} go.mod cargo.toml composer.json gemfile"
_BESIDE = {
    "build": (_OUTPUT, f"{_PYTHON} {_JVM} {_NATIVE} {_NODE} pubspec.yaml"),
    "dist": (_OUTPUT, _ANY_TOOL),
    "out": (_OUTPUT, f"{_NODE} {_JVM} cmakelists.txt"),
    "target": (_OUTPUT, f"{_JVM} cargo.toml dbt_project.yml"),
    "bin": (_OUTPUT, _DOTNET),
    "obj": (_OUTPUT, _DOTNET),
    "_build": (_OUTPUT, "conf.py mix.exs dune-project rebar.config _config.yml"),
    "_site": (_OUTPUT, f"_config.yml _quarto.yml {_NODE}"),
    "site": (_OUTPUT, "mkdocs.yml"),
    "coverage": (_OUTPUT, f"{_NODE} gemfile"),
    "htmlcov": (_OUTPUT, f"{_PYTHON} .coverage"),
    "vendor": (_DEPENDENCIES, _ANY_TOOL),
    "_vendor": (_DEPENDENCIES, f"{_ANY_TOOL} __init__.py"),
    "third_party": (_DEPENDENCIES, _ANY_TOOL),
    "deps": (_DEPENDENCIES, "mix.exs rebar.config"),
    "pods": (_DEPENDENCIES, "podfile"),
    "carthage": (_DEPENDENCIES, "cartfile"),
    "renv": (_DEPENDENCIES, "renv.lock"),
}

_FILES = _table(
    {
        "ignore rules": " ".join(IGNORE_FILES),
        _SYSTEM: ".ds_store thumbs.db ehthumbs.db desktop.ini",
        "lock file": "package-lock.json npm-shrinkwrap.json pnpm-lock.yaml packages.lock.json "
        "go.sum go.work.sum package.resolved",
    }
) | {"icon\r": _SYSTEM}
_FILE_SUFFIXES = _table(
    {
        _PARTIAL: ".crdownload .part .partial .download .opdownload .aria2 .!ut .!qb",
        _SYSTEM: ".tmp .swp .swo",
        "lock file": ".lock .lockb .lockfile",
        "compiled file": ".pyc .pyo .class .o .so .dylib .dll",
    }
)
_MINIFIED = (".min.js", "-min.js", ".min.mjs", ".min.css", ".bundle.js", ".chunk.js")
_GENERATED = (
    *(".js.map", ".mjs.map", ".css.map", ".ts.map", ".synctex.gz"),
    *("_pb2.py", "_pb2.pyi", "_pb2_grpc.py", "_pb.js", "_pb.d.ts", "_pb.rb"),
    *(".pb.go", ".pb.gw.go", ".pb.cc", ".pb.h", ".pb.swift", "_generated.go", "_generated.h"),
    *(".g.cs", ".designer.cs", ".generated.cs", ".generated.ts", ".generated.js", ".g.dart"),
)

_SECRET_NAME = re.compile(
    r"""
    \.env(?:rc|[._-].*)? | [._]netrc | \.(?:npmrc|pypirc|pgpass|htpasswd|git-credentials)
  | id_(?:rsa|dsa|ecdsa|ed25519)(?:[_-][\w-]*)? | credentials | kubeconfig
  | (?:secrets?|credentials)\.(?:json|ya?ml|toml|ini) | kaggle\.json
  | (?:client_secret|service[_-]?account).*\.json
    """,
    re.VERBOSE,
)
_SECRET_SUFFIXES = (
    *(".env", ".pem", ".p8", ".p12", ".pfx", ".ppk", ".jks", ".keystore", ".kdbx", ".ovpn"),
    *(".tfvars", ".tfstate"),
)

# Browsers name the folder of a saved page in their own language.
_PAGE_FOLDER = re.compile(
    r"(.+)[_.-](?:files?|dateien|fichiers|archivos|arquivos|ficheiros|bestanden|filer|pliki)"
)
_PAGE_CONTENT = (".png", ".jpg", ".jpeg", ".webp", ".gif", ".svg", ".pdf")

_ARCHIVE_SIGNS = ("tweets.js", "tweet.js", "like.js", "account.js", "direct-messages.js")
_ARCHIVE_HEADS = (b"window.YTD.", b"window.__THAR_CONFIG")
_ARCHIVE_POSTS = re.compile(
    r"(?:tweets?|like|bookmarks?|note-tweet|community-tweet)(?:-part\d+)?(?: ?\(\d+\))?\.js"
    r"|(?:community_)?tweets?_media"
)


def secret_reason(name: str, location: str) -> str | None:
    """Why the file `name` is never read, whatever the ignore files say."""
    name = name.lower()
    if name.endswith(_SECRET_SUFFIXES) or _SECRET_NAME.fullmatch(name):
        return _SECRET
    if name.endswith(".key") and not _head(location).startswith(b"PK"):  # Keynote decks are zips
        return _SECRET
    return None


def marker_reason(names: Set[str]) -> str | None:
    """Why a folder that holds `names` is left out."""
    return next((reason for name, reason in _FOLDER_MARKERS.items() if name in names), None)


class Folder:
    """Gives the reason, if any, to leave out an entry of one folder, from its name and siblings."""

    def __init__(self, location: str, names: Set[str], *, page_parts: bool = False) -> None:
        self._location = location
        self._names = names
        self._page_parts = page_parts

    def file_reason(self, name: str) -> str | None:
        lower = name.lower()
        if self._page_parts and not lower.endswith(_PAGE_CONTENT):
            return "script, style or frame of a saved page"
        if reason := _FILES.get(lower) or _FILE_SUFFIXES.get(_suffix(lower)):
            return reason
        if lower.startswith(("._", "~$")) or lower.endswith(("~", ":zone.identifier")):
            return _SYSTEM
        if lower.startswith("."):
            return "hidden file"
        if lower.endswith(_MINIFIED):
            return "minified file"
        if lower.endswith(_GENERATED):
            return "generated file"
        if lower == "your archive.html" and self._is_archive:
            return _ARCHIVE_APP
        if self._is_archive_data and not _ARCHIVE_POSTS.fullmatch(lower):
            if lower.endswith(".js") and self._is_archive_part(name):
                return _ARCHIVE_PRIVATE
            if lower == "readme.txt" and "manifest.js" in self._names:
                return _ARCHIVE_APP
        return None

    def folder_reason(self, name: str) -> str | None:
        lower = name.lower()
        if reason := _FOLDERS.get(lower) or _FOLDER_SUFFIXES.get(_suffix(lower)):
            return reason
        if lower.startswith("."):
            return "hidden folder"
        if lower == "assets" and self._is_archive:
            return _ARCHIVE_APP
        is_media = lower.endswith("_media") and self._is_archive_data
        if is_media and not _ARCHIVE_POSTS.fullmatch(lower):
            return _ARCHIVE_PRIVATE
        if lower in _BESIDE:
            reason, tools = _BESIDE[lower]
            tool = next((self._siblings[it] for it in tools.split() if it in self._siblings), None)
            is_package = os.path.exists(os.path.join(self._location, name, "__init__.py"))
            if tool and not (reason == _OUTPUT and is_package):
                return f"{reason} (beside {tool})"
        return None

    def holds_page_parts(self, name: str) -> bool:
        """Whether the subfolder `name` is what a browser saved along with a page."""
        if self._page_parts:
            return True
        match = _PAGE_FOLDER.fullmatch(name.lower())
        return bool(match and any(match[1] + end in self._siblings for end in (".html", ".htm")))

    @cached_property
    def _siblings(self) -> dict[str, str]:
        """Map each entry's lower-case name and `*.suffix` to the form to show in a reason."""
        names = sorted(self._names)
        kinds = {"*" + _suffix(name.lower()) for name in names}
        return {kind: kind for kind in kinds} | {name.lower(): name for name in names}

    @cached_property
    def _is_archive(self) -> bool:
        return "data" in self._names and "your archive.html" in self._siblings

    @cached_property
    def _is_archive_data(self) -> bool:
        return any(name in self._names and self._is_archive_part(name) for name in _ARCHIVE_SIGNS)

    def _is_archive_part(self, name: str) -> bool:
        head = _head(os.path.join(self._location, name))
        return head.lstrip(b"\xef\xbb\xbf \r\n").startswith(_ARCHIVE_HEADS)


def _suffix(name: str) -> str:
    dot = name.rfind(".")
    return name[dot:] if dot > 0 else ""


def _head(location: str) -> bytes:
    if not os.path.isfile(location):  # opening a pipe would wait for ever
        return b""
    try:
        with open(location, "rb") as file:
            return file.read(32)
    except OSError:
        return b""

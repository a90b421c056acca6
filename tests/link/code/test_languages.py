"""In each language, `run` calls `load` in another file, and a third file has a decoy."""

from typing import NamedTuple

import pytest

from vaultgraph.extract.code.languages import LANGUAGES, language_of


class Case(NamedTuple):
    caller: str
    # With their files, by which the decoys of the same names are told apart.
    callees: str
    imported: str
    inherits: tuple[str, str] | None
    package: str
    files: dict[str, str]


def with_decoy(files, path, decoy, old="", new=""):
    return {**files, decoy: files[path].replace(old, new)}


def ecmascript(suffix, result=""):
    files = {
        f"app.{suffix}": """
            import { Base, load } from "./store";
            import chalk from "chalk";
            export class App extends Base {
              /** Runs the shop. */
              run() { load().save(); }
            }""",
        f"store.{suffix}": f"""
            export class Base {{}}
            export class Store {{ save() {{}} }}
            export function load(){result} {{ return new Store(); }}""",
    }
    store = f"store.{suffix}"
    return Case(
        f"app.{suffix}::App.run", f"{store}::load {store}::Store.save", store,
        (f"app.{suffix}::App", f"{store}::Base"), "npm:chalk",
        with_decoy(files, store, f"old/{store}"),
    )  # fmt: skip


def cpp(suffix, launch=""):
    files = {
        f"app.{suffix}": f"""
            #include <vector>
            #include <zlib.h>
            #include "store.h"
            using namespace shop;
            class App : public Base {{
              // Runs the shop.
              void run() {{ Store *store = load{launch}(); store->save(); }}
            }};""",
        "store.h": "namespace shop {\nclass Base {};\n"
        "class Store { void save(); };\nStore *load();\n}",
        f"store.{suffix}": """
            #include "store.h"
            namespace shop { Store *load() { return new Store(); } }
            void shop::Store::save() {}""",
        f"old/store.{suffix}": "class Store { void save() {} };\nStore *load() { return 0; }",
    }
    return Case(
        f"app.{suffix}::App.run", f"store.{suffix}::load store.{suffix}::Store.save", "store.h",
        (f"app.{suffix}::App", "store.h::Base"), "c:zlib", files,
    )  # fmt: skip


CASES = {
    "python": Case(
        "app.py::App.run", "store.py::load store.py::Store.save", "store.py",
        ("app.py::App", "store.py::Base"), "pypi:numpy",
        with_decoy({
            "app.py": '''
                import os, numpy
                from store import Base, load
                class App(Base):
                    def run(self):
                        """Runs the shop."""
                        load().save()''',
            "store.py": """
                class Base: pass
                class Store:
                    def save(self): pass
                def load(): return Store()""",
        }, "store.py", "old/store.py"),
    ),
    "javascript": ecmascript("js"),
    "typescript": ecmascript("ts", ": Store"),
    "tsx": ecmascript("tsx", ": Store"),
    "go": Case(
        "app.go::App.run", "store/s.go::Load store/s.go::Store.Save", "store/s.go",
        ("app.go::App", "store/s.go::Base"), "go:example.org/colour",
        with_decoy({
            "go.mod": "module example.org/shop\nrequire example.org/colour v1.0.0",
            "app.go": """
                package main
                import ("fmt"; "example.org/shop/store"; "example.org/colour/red")
                type App struct { store.Base }
                // Runs the shop.
                func (a *App) run() { s, err := store.Load(); s.Save() }""",
            "store/s.go": """
                package store
                type Base struct{}
                type Store struct{}
                func (s *Store) Save() {}
                func Load() (*Store, error) { return nil, nil }""",
        }, "store/s.go", "old/store/s.go"),
    ),
    "rust": Case(
        "src/main.rs::App.run", "src/store.rs::load src/store.rs::Store.save", "src/store.rs",
        ("src/main.rs::App", "src/store.rs::Base"), "cargo:serde",
        with_decoy({
            "src/main.rs": """
                mod store;
                use std::fmt;
                use serde::Serialize;
                use crate::store::{self as other, load, Base};
                struct App;
                impl Base for App {
                    /// Runs the shop.
                    #[inline]
                    fn run(&self) { let store = load()?; store.save(); }
                }""",
            "src/store.rs": """
                pub trait Base {}
                pub struct Store;
                impl Store { pub fn save(&self) {} }
                pub fn load() -> Result<Store, Error> { Ok(Store) }""",
        }, "src/store.rs", "src/old/store.rs"),
    ),
    "java": Case(
        "App.java::App.run", "Store.java::Store.load Store.java::Store.save", "Store.java",
        ("App.java::App", "Store.java::Store"), "maven:com.google.common",
        with_decoy({
            "App.java": """
                package app;
                import java.util.List;
                import com.google.common.base.Joiner;
                import shop.Store;
                class App extends Store {
                  /** Runs the shop. */
                  @Override
                  void run() { var store = Store.load(); store.save(); }
                }""",
            "Store.java": """
                package shop;
                public class Store {
                  Store() {}
                  static Store load() { return null; }
                  void save() {}
                }""",
        }, "Store.java", "Old.java", "shop", "old"),
    ),
    "c": Case(
        "app.c::run", "store.c::load", "store.h", None, "c:zlib",
        {
            "app.c": """
                #include <stdio.h>
                #include <zlib.h>
                #include "store.h"
                /* Runs the shop. */
                void run(void) { load(); }""",
            "store.h": "char *load(void);",
            "store.c": "char *load(void) { return 0; }",
            "old.c": "static char *load(void) { return 0; }",
        },
    ),
    "cpp": cpp("cpp"),
    "cuda": cpp("cu", "<<<1, 32>>>"),
    "csharp": Case(
        "App.cs::App.Run", "Store.cs::Store.Load Store.cs::Store.Save", "Store.cs",
        ("App.cs::App", "Store.cs::Store"), "nuget:Newtonsoft.Json",
        with_decoy({
            "App.cs": """
                using System.IO;
                using Newtonsoft.Json.Linq;
                using Shop;
                namespace Front;
                class App : Store {
                  /// <summary>Runs the shop.</summary>
                  void Run() { var store = Store.Load(); store?.Save(); }
                }""",
            "Store.cs": """
                namespace Shop {
                  public class Store {
                    public static Store Load() => null;
                    public void Save() {}
                  }
                }""",
        }, "Store.cs", "Old.cs", "Shop", "Old"),
    ),
    "ruby": Case(
        "app.rb::Shop.App.run", "store.rb::Shop.Store.load store.rb::Shop.Store.save", "store.rb",
        ("app.rb::Shop.App", "store.rb::Shop.Store"), "gem:rack",
        with_decoy({
            "app.rb": """
                require "json"
                require "rack/utils"
                require_relative "store"
                module Shop
                  class App < Store
                    # Runs the shop.
                    def run
                      Store.load
                      save
                    end
                  end
                end""",
            "store.rb": """
                module Shop
                  class Store
                    def self.load; end
                    def save; end
                  end
                end""",
        }, "store.rb", "old.rb", "Shop", "Old"),
    ),
    "php": Case(
        "App.php::App.run", "Store.php::Store.load Store.php::Store.save", "Store.php",
        ("App.php::App", "Store.php::Store"), "composer:Psr\\Log",
        with_decoy({
            "App.php": r"""
                <?php
                namespace Front;
                use Psr\Log\LoggerInterface;
                use Shop\Store;
                class App extends Store {
                  /** Runs the shop. */
                  public function run() { $store = Store::load(); $store->save(); }
                }""",
            "Store.php": """
                <?php
                namespace Shop;
                class Store {
                  public static function load(): self { }
                  public function save() { }
                }""",
        }, "Store.php", "Old.php", "Shop", "Old"),
    ),
    "kotlin": Case(
        "App.kt::App.run", "Store.kt::load Store.kt::Store.save", "Store.kt",
        ("App.kt::App", "Store.kt::Store"), "maven:okhttp3",
        with_decoy({
            "App.kt": """
                package app
                import okhttp3.Request
                import shop.*
                /** The front of the shop. */
                class App : Store() {
                  /** Runs the shop. */
                  fun run() {
                    val store = load()
                    store?.save()
                  }
                }
                """,
            "Store.kt": """
                package shop
                open class Store {
                  fun save() {}
                }
                fun load(): Store? = null
                """,
        }, "Store.kt", "Old.kt", "shop", "old"),
    ),
    "swift": Case(
        "Sources/App/a.swift::App.run",
        "Sources/Shop/s.swift::load Sources/Shop/s.swift::Store.save", "Sources/Shop/s.swift",
        ("Sources/App/a.swift::App", "Sources/Shop/s.swift::Store"), "swift:Logging",
        with_decoy({
            "Sources/App/a.swift": """
                import Foundation
                import Logging
                import Shop
                class App: Store {
                  /// Runs the shop.
                  func run() {
                    guard let store = load(from: 1) else { return }
                    store.save()
                  }
                }""",
            "Sources/Shop/s.swift": """
                open class Store {}
                extension Store { func save() {} }
                public func load(from number: Int) -> Store? { nil }""",
        }, "Sources/Shop/s.swift", "Sources/Old/s.swift"),
    ),
    "scala": Case(
        "App.scala::App.run", "Store.scala::Store.load Store.scala::Store.save", "Store.scala",
        ("App.scala::App", "Store.scala::Base"), "maven:cats",
        with_decoy({
            "App.scala": """
                package app
                import cats.effect.IO
                import shop.{Base, Store => Shelf}
                class App extends Base {
                  /** Runs the shop. */
                  def run(): Unit = { val store = Shelf.load(); store.save }
                }""",
            "Store.scala": """
                package shop
                trait Base
                class Store { def save: Unit = () }
                object Store { def load(): Store = new Store }""",
        }, "Store.scala", "Old.scala", "shop", "old"),
    ),
    "lua": Case(
        "app.lua::run", "shop/store.lua::M.load", "shop/store.lua", None, "luarocks:lpeg",
        with_decoy({
            "app.lua": """
                local lpeg = require "lpeg"
                local store = require("shop.store")
                --- Runs the shop.
                local function run() store.load() end""",
            "shop/store.lua": "local M = {}\nfunction M.load() end\nreturn M",
        }, "shop/store.lua", "old/store.lua"),
    ),
    "bash": Case(
        "app.sh::run", "lib/store.sh::load", "lib/store.sh", None, "",
        with_decoy({
            "app.sh": """
                #!/bin/sh
                . "$(dirname "$0")/lib/store.sh"
                # Runs the shop.
                run() { load --all; }""",
            "lib/store.sh": "load() { :; }",
        }, "lib/store.sh", "store.sh"),
    ),
    "r": Case(
        "app.R::run", "store.R::load.all store.R::Store store.R::Store.save", "store.R",
        ("app.R::App", "store.R::Store"), "cran:dplyr",
        with_decoy({
            "app.R": """
                library(dplyr)
                source("store.R")
                App <- R6Class("App", inherit = Store)
                #' Runs the shop.
                run <- function() { load.all(); store <- Store$new(); store$save() }""",
            "store.R": """
                load.all <- function() 1
                Store <- R6::R6Class("Store", public = list(save = function() 1))""",
        }, "store.R", "old/store.R"),
    ),
    "julia": Case(
        "Shop.jl::run", "store.jl::load store.jl::save", "store.jl",
        ("Shop.jl::App", "store.jl::Base"), "julia:Flux",
        with_decoy({
            "Shop.jl": """
                module Shop
                using Flux, Random
                include("store.jl")
                struct App{T} <: Base end
                "Runs the shop."
                function run(n::Int)::Int
                    Shop.save(load(n))
                end
                end""",
            "store.jl": "abstract type Base end\nload(n) = n\nfunction save(x) end",
        }, "store.jl", "old/store.jl"),
    ),
    "zig": Case(
        "app.zig::run", "store.zig::load store.zig::Store.save", "store.zig", None, "zig:clap",
        with_decoy({
            "app.zig": """
                const std = @import("std");
                const clap = @import("clap");
                const shop = @import("store.zig");
                /// Runs the shop.
                pub fn run() !void { const store = try shop.load(); store.save(); }""",
            "store.zig": """
                pub const Store = struct { pub fn save(self: *Store) void {} };
                pub fn load() !Store { return Store{}; }""",
        }, "store.zig", "old/store.zig"),
    ),
}  # fmt: skip


def test_every_language_has_a_case():
    assert CASES.keys() == LANGUAGES.keys()


@pytest.mark.parametrize("language", CASES)
def test_a_call_crosses_files_and_misses_the_decoy(link, language):
    case = CASES[language]
    calls = link(case.files).calls(case.caller)
    assert set(calls) == set(case.callees.split())
    assert "AMBIGUOUS" not in calls.values()


@pytest.mark.parametrize("language", CASES)
def test_imports_bases_and_packages(link, language):
    case = CASES[language]
    graph = link(case.files)
    imports = graph.links("imports", case.caller.partition("::")[0])
    assert imports[case.imported] == "EXTRACTED"
    packages = {key.removeprefix("package:") for key in imports if key.startswith("package:")}
    assert packages == set(case.package.split())
    if case.inherits:
        assert graph.links("inherits", case.inherits[0]) == {case.inherits[1]: "EXTRACTED"}


@pytest.mark.parametrize("language", CASES)
def test_a_definition_has_its_signature_docs_and_source(link, language):
    case = CASES[language]
    item = link(case.files).item(case.caller)
    assert item.properties == {"language": language}
    assert "run" in item.summary[0].text.lower()
    assert "load" not in item.summary[0].text.lower()
    assert (item.text[0].kind, item.text[0].text) == ("prose", "Runs the shop.")
    source = "\n".join(block.text for block in item.text if block.kind == "code")
    assert "load" in source.lower()
    assert "Runs the shop" not in source


@pytest.mark.parametrize(
    ("name", "language"),
    [("a.py", "python"), ("a.d.ts", "typescript"), ("fit.R", "r"), ("py", None), ("a.txt", None)],
)
def test_language_of(name, language):
    assert language_of(name) == language

"""The module systems of JavaScript, TypeScript, Go, Rust and Java."""

import pytest

LOAD = "export function load() {}"


@pytest.mark.parametrize(
    ("store", "app"),
    [
        ("export default function load() {}", "import get from './store.js'"),
        ("function load() {}\nexport default load", "import get from './store'"),
        ("function load() {}\nexport { load as get }", "import { get } from './store'"),
        (LOAD, "import * as all from './store'\nconst get = all.load"),
        (LOAD, "import { fetch as get } from './barrel'"),
        (LOAD, "import { load as get } from './barrel'"),
        ("function load() {}\nmodule.exports = load", "const get = require('./store')"),
        ("module.exports = function load() {}", "const get = require('./store')"),
        ("module.exports = { load() {} }", "const { load: get } = require('./store')"),
        ("exports.load = () => {}", "const get = require('./store').load"),
    ],
)
def test_exports_and_imports(link, store, app):
    barrel = """
        export * from '../private'
        export * from '../store'
        export { load as fetch } from '../store'"""
    files = {"store.js": store, "barrel/index.js": barrel, "private.js": "function load() {}"}
    graph = link({**files, "app.js": app + "\nconst run = () => get()"})
    assert graph.calls("app.js::run") == {"store.js::load": "EXTRACTED"}


def test_tsconfig_paths_and_workspaces(link):
    graph = link({
        "tsconfig.base.json": '{"compilerOptions": {"paths": {"@/*": ["./web/src/*"],}}} // ours',
        "web/tsconfig.json": '{"extends": "../tsconfig.base.json"}',
        "web/src/lib/store.ts": LOAD,
        "core/package.json": '{"name": "@shop/core", "main": "dist/main.js"}',
        "core/src/main.ts": "export function save() {}",
        "web/src/app.ts": """
            import { load } from '@/lib/store'
            import { save } from '@shop/core'
            import '@/style.css'
            import 'node:fs'
            import '@scope/thing/inner'
            function run() { load(); save() }""",
    })  # fmt: skip
    assert set(graph.calls("web/src/app.ts::run")) == {
        "web/src/lib/store.ts::load",
        "core/src/main.ts::save",
    }
    assert [key for key in graph.drafts if key.startswith("package:")] == [
        "package:npm:@scope/thing"
    ]


def test_jsx_components_are_called_and_html_tags_are_not(link):
    graph = link({
        "row.tsx": "export const Row = memo(() => <li/>)",
        "app.tsx": "import { Row } from './row'\nfunction ul() {}\n"
        "const App = () => <ul><Row/></ul>",
    })  # fmt: skip
    assert graph.calls("app.tsx::App") == {"row.tsx::Row": "EXTRACTED"}


@pytest.mark.parametrize(
    "body",
    [
        "constructor(private page: Page) {}\n run() { this.page?.read() }",
        "run(pages: Page[]) { pages.forEach((page) => page.read()) }",
        "async run(get: () => Promise<Page>) { (await get()).read() }",
        "run<T extends Page>(page: T) { page.read() }",
        "run(page: unknown) { (page as Page).read() }",
        "run() { visit(1, (n, page) => page.read()) }",
    ],
)
def test_typescript_receivers(link, body):
    head = "class Page { read() {} }\nfunction visit(n: number, f: (n: number, p: Page) => void) {}"
    graph = link({"a.ts": f"{head}\nclass A {{\n {body}\n}}"})
    assert graph.calls("a.ts::A.run")["a.ts::Page.read"] == "INFERRED"


def test_prototypes_and_the_this_of_a_plain_function(link):
    graph = link({"a.js": """
        function Page() {}
        Page.prototype.read = function () {}
        Page.prototype.skim = function () { each(function () { this.read() }) }
        Page.prototype.study = function () { each(() => this.read()) }
    """})  # fmt: skip
    assert graph.calls("a.js::Page.skim") == {}
    assert graph.calls("a.js::Page.study") == {"a.js::Page.read": "EXTRACTED"}


def test_go_methods_are_found_across_a_package_and_through_embedding(link):
    graph = link({
        "p/a.go": "package p\ntype Page struct{}\ntype Book struct { *Page; notes []Page }",
        "p/b.go": "package p\nfunc (p *Page) Read() {}\nfunc (p Page) Skim() {}",
        "p/c.go": "package p\nfunc (b Book) Run() {\n"
        "b.Read(); for _, n := range b.notes { n.Skim() } }",
    })  # fmt: skip
    assert graph.calls("p/c.go::Book.Run") == {
        "p/b.go::Page.Read": "EXTRACTED",
        "p/b.go::Page.Skim": "INFERRED",
    }
    assert "p/b.go::Page.Read" in graph.links("contains", "p/a.go::Page")


def test_rust_crates_modules_and_macro_arguments(link):
    graph = link({
        "core/Cargo.toml": '[package]\nname = "shop-core"',
        "core/src/lib.rs": "mod store;\npub use store::*;",
        "core/src/store/mod.rs": "pub struct Page;\n"
        "impl Page { pub fn new() -> Self {} pub fn read(&self) {} }",
        "app/src/main.rs": """
            use shop_core::Page;
            fn help() {}
            mod tests {
                use super::*;
                fn run() { assert!(Page::new().read()); super::help(); }
            }""",
    })  # fmt: skip
    assert graph.calls("app/src/main.rs::tests.run") == {
        "core/src/store/mod.rs::Page.new": "EXTRACTED",
        "core/src/store/mod.rs::Page.read": "INFERRED",
        "app/src/main.rs::help": "EXTRACTED",
    }


def test_java_packages_fields_and_static_imports(link):
    graph = link({
        "Page.java": "package p;\nclass Page { void read() {} }",
        "Tools.java": "package q;\nclass Tools { static int size() {} }",
        "Book.java": """
            package p;
            import static q.Tools.*;
            class Book {
              List<Page> pages;
              void run() { int size = size(); pages.get(size).read(); }
            }""",
    })  # fmt: skip
    assert graph.calls("Book.java::Book.run") == {
        "Tools.java::Tools.size": "EXTRACTED",
        "Page.java::Page.read": "INFERRED",
    }


@pytest.mark.parametrize("suffix", ["", " as const", " satisfies Api"])
def test_the_methods_of_an_object_literal(link, suffix):
    graph = link({"a.ts": f"const api = {{ get() {{}} }}{suffix}\nfunction run() {{ api.get() }}"})
    assert graph.calls("a.ts::run") == {"a.ts::api.get": "EXTRACTED"}


PAGE = "export class Page { save() {} }\n"


def test_a_namespace_exports_its_members(link):
    graph = link({
        "util.ts": """
            export namespace util {
              export const join = () => pad()
              export function pad() {}
            }
            function pad() {}""",
        "app.ts": "import { util } from './util'\nfunction run() { util.join(); util.pad() }",
    })  # fmt: skip
    assert set(graph.calls("app.ts::run")) == {"util.ts::util.join", "util.ts::util.pad"}
    assert graph.calls("util.ts::util.join") == {"util.ts::util.pad": "EXTRACTED"}


@pytest.mark.parametrize(
    "code",
    [
        "function run({ page }: { size: number; page: Page }) { page.save() }",
        "function run(all: { [name: string]: Page }) { all['a'].save() }",
        "function load(): {\n  draft: Draft\n  page?: Page\n} {}\n"
        "const run = () => load().page.save()",
        "class Site { constructor(readonly $page: Page) {} }\n"
        "const run = (s: Site) => s.$page.save()",
        "class Site { constructor(readonly page = new Page()) {} }\n"
        "const run = (site: Site) => site.page.save()",
    ],
)
def test_fields_have_the_types_that_are_written_for_them(link, code):
    graph = link({"app.ts": PAGE + "class Draft { save() {} }\n" + code})
    assert {name for name in graph.calls("app.ts::run") if "save" in name} == {"app.ts::Page.save"}


def test_a_php_property_is_named_without_its_dollar_sign(link):
    graph = link({
        "App.php": """
            <?php
            class Page { function save() {} }
            class Log { function add() {} }
            class App {
              private Log $log;
              function __construct(private Page $page) {}
              function run() { $this->page->save(); $this->log->add(); }
            }""",
    })  # fmt: skip
    assert set(graph.calls("App.php::App.run")) == {"App.php::Page.save", "App.php::Log.add"}


RUST_PAGE = "pub struct Page;\nimpl Page { pub fn save(&self) {} }\n"
JAVA_PAGE = "class Page { void save() {} }\n"
GO_PAGE = "package site\ntype Page struct{}\nfunc (p *Page) save() {}\n"


@pytest.mark.parametrize(
    ("file", "code"),
    [
        ("lib.rs", RUST_PAGE + """
            enum Item { Kept(Page), Lost }
            fn run(item: Item) { match item { Item::Kept(ref page) => page.save(), _ => () } }"""),
        ("lib.rs", RUST_PAGE + "fn run(all: Vec<Page>) { all.iter().for_each(|it| it.save()) }"),
        ("lib.rs", "mod site {" + RUST_PAGE + """}
            struct App { site: bool, home: site::Page }
            fn run(app: App) { app.home.save() }"""),
        ("lib.rs", "mod site { pub fn save() {} }\nfn run(site: bool) { site::save() }"),
        ("App.java", JAVA_PAGE + """
            class App { void run(List<Page> all) { all.stream().forEach(it -> it.save()); } }"""),
        ("site.go", GO_PAGE + """
            func load() (text string, page *Page) {}
            func run() { _, page := load(); page.save() }"""),
        ("site.go", GO_PAGE + """
            type Store interface { load() (*Page, error) }
            func run(store Store) { page, _ := store.load(); page.save() }"""),
    ],
)  # fmt: skip
def test_receivers_in_patterns_lambdas_and_further_results(link, file, code):
    graph = link({file: code})
    called = graph.calls(f"{file}::{'App.run' if file == 'App.java' else 'run'}")
    assert [name for name in called if name.endswith(".save")]

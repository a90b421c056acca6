"""A call resolves the same way whatever other files exist and however the files sort."""

import re
import time

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

SIZE = 4
NUMBERS = st.integers(0, SIZE - 1)
EXPRESSIONS = st.builds(
    str.format,
    st.sampled_from(["f{0}()", "f{0}()", "new C{0}()", "v{0}", "f{0}().next()", "v{0}.link"]),
    NUMBERS,
)
# Module n defines the class Cn, the function fn and the variable vn. It takes all other names
# from the module that defines them, or with a wildcard from the next one, which closes a cycle.
MODULES = st.fixed_dictionaries({
    "base": st.none() | NUMBERS,
    "wildcard": st.booleans(),
    "values": st.lists(EXPRESSIONS, min_size=6, max_size=6),
})  # fmt: skip
PYTHON = """
class C{n}{base}:
    def __init__(self): self.link = {0}
    def next(self): return {1}
    def run{n}(self): pass
def f{n}():
    if flag: return {2}
    return {3}
v{n} = {4}
def use{n}(): {calls}
"""
TYPESCRIPT = """
export class C{n}{base} {{
  link = {0};
  next() {{ return {1}; }}
  run{n}() {{}}
}}
export function f{n}() {{ if (flag) return {2}; return {3}; }}
export const v{n} = {4};
export function use{n}() {{ {calls} }}
"""


def calls_on(expression):
    return "; ".join(f"{expression}.run{n}()" for n in range(SIZE))


def python(n, names, base, wildcard, values):
    others = [(m, name) for m, name in enumerate(names) if m != n]
    imports = [f"from {name} import C{m}, f{m}, v{m}" for m, name in others]
    imports = f"from {names[(n + 1) % SIZE]} import *" if wildcard else "; ".join(imports)
    base = "" if base is None else f"(C{base})"
    text = imports + PYTHON.format(*values, n=n, base=base, calls=calls_on(values[5]))
    return f"{names[n]}.py", text.replace("new ", "")


def typescript(n, names, base, wildcard, values):
    following = f'"./{names[(n + 1) % SIZE]}"'
    paths = {m: following if wildcard else f'"./{name}"' for m, name in enumerate(names)}
    imports = "".join(f"import {{ C{m}, f{m}, v{m} }} from {paths[m]};" for m in paths if m != n)
    base = "" if base is None else f" extends C{base}"
    body = TYPESCRIPT.format(*values, n=n, base=base, calls=calls_on(f"({values[5]})"))
    return f"{names[n]}.ts", f"{imports} export * from {following};{body}"


@pytest.mark.parametrize("write", [python, typescript])
@settings(max_examples=60)
@given(
    modules=st.lists(MODULES, min_size=SIZE, max_size=SIZE),
    names=st.permutations([f"m{n}" for n in range(SIZE)]),
    order=st.permutations(range(SIZE)),
    bystander=MODULES,
)
def test_links_depend_on_the_code_alone(link, write, modules, names, order, bystander):
    def links(files, names):
        def original(key):
            return re.sub(r"m\d", lambda name: str(names.index(name[0])), key)

        claims = (c for c in link(files).claims if not c.source.startswith("raw/a."))
        return {(original(c.source), c.relation, original(c.target), c.provenance) for c in claims}

    plain = sorted(names)
    expected = links(dict(write(n, plain, **modules[n]) for n in range(SIZE)), plain)
    # Nothing imports this file, and it is linked first.
    extra = write(0, ["a", *names[1:]], **bystander)
    assert links(dict([*(write(n, names, **modules[n]) for n in order), extra]), names) == expected


@pytest.mark.parametrize("first", ["", "open_door().lock()", "retry().lock()"])
def test_mutually_recursive_functions_both_return_the_type(link, first):
    doors = """
        class Door:
            def lock(self): pass
        def open_door():
            if stuck: return retry()
            return Door()
        def retry(): return open_door()"""
    graph = link({
        "alarm.py": f"from doors import *\n{first}",
        "doors.py": doors,
        "guard.py": "from doors import retry\ndef patrol(): retry().lock()",
    })  # fmt: skip
    assert graph.calls("guard.py::patrol")["doors.py::Door.lock"] == "INFERRED"


@pytest.mark.parametrize("last", ["Door()", "f0() or Door()"])
def test_a_long_chain_of_returns_is_followed_to_its_end(link, last):
    chain = "".join(f"def f{n}(): return f{n + 1}()\n" for n in range(1000))
    door = f"class Door:\n def lock(self): pass\ndef f1000(): return {last}\n"
    graph = link({"a.py": f"def patrol(): f0().lock()\n{chain}{door}"})
    assert "a.py::Door.lock" in graph.calls("a.py::patrol")


def test_a_deep_hierarchy_does_not_hide_the_bases_of_its_upper_classes(link):
    classes = "".join(f"class C{n + 1}(C{n}): pass\n" for n in range(100))
    uses = "".join(f"def use{n}(): C{n}().run()\n" for n in range(100, 0, -1))
    graph = link({"a.py": f"{uses}class C0:\n def run(self): pass\n{classes}"})
    assert all("a.py::C0.run" in graph.calls(f"a.py::use{n}") for n in range(1, 60))


def test_dense_recursion_is_quick(link):
    def function(n):
        a, b, c = (f"f{(n * k + 1) % 200}()" for k in (1, 3, 7))
        values = ["Door()", a, f"[{b}]", f"{c}.next()"]
        return f"def f{n}():\n" + "".join(f" if x: return {value}\n" for value in values)

    functions = "".join(map(function, range(200)))
    door = "class Door:\n def next(self): return f0()\n def lock(self): pass\n"
    start = time.process_time()
    graph = link({"a.py": f"{door}{functions}def patrol(): f7().lock()"})
    assert "a.py::Door.lock" in graph.calls("a.py::patrol")
    assert time.process_time() - start < 10


@pytest.mark.parametrize("name", ["a", "z"])
def test_a_type_declared_in_an_extension_can_be_extended(link, name):
    graph = link({
        f"{name}.swift": "extension Door.Lock { func turn() {} }",
        "door.swift": "class Door {}\nextension Door { class Lock { func open() { turn() } } }",
    })  # fmt: skip
    (call,) = (claim for claim in graph.claims if claim.relation == "calls")
    assert call.target.endswith("turn")


@pytest.mark.parametrize("name", ["a", "z"])
def test_a_plain_table_can_be_extended_from_another_file(link, name):
    graph = link({
        f"{name}.lua": 'local Door = require("doors").Door\nfunction Door:lock() end',
        "doors.lua": "Door = {}\nfunction Door:shut() self:lock() end",
    })  # fmt: skip
    assert list(graph.calls("doors.lua::Door.shut")) == [f"{name}.lua::Door.lock"]


@pytest.mark.parametrize("name", ["a", "z"])
def test_extensions_of_an_outside_type_are_equals(link, name):
    graph = link({
        f"{name}.swift": "extension String { func pad(to: Int) {} }",
        "m.swift": "extension String { func pad(with: String) {}\n func show() { pad(to: 1) } }",
    })  # fmt: skip
    assert graph.calls("m.swift::String.show") == {
        f"{name}.swift::String.pad": "AMBIGUOUS",
        "m.swift::String.pad": "AMBIGUOUS",
    }

"""Attaches extensions, such as Rust's `impl` blocks, to the types that they extend."""

from vaultgraph.link.code.resolver import Resolver
from vaultgraph.link.code.scopes import File, Scope, Space


def attach_extensions(files: list[File]) -> None:
    """Attach them in rounds, because one extension may declare the type that another extends."""
    waiting = {s: s.parent or file for file in files for s in file.scopes if s.kind == "extension"}
    while waiting:
        resolver = Resolver()  # attaching makes cached answers stale
        owners = {
            extension: found[0].scope
            for extension, around in waiting.items()
            if (found := [v for c in extension.values for v in resolver.evaluate(c, around)])
        }
        for extension, owner in (owners or _stand_ins(waiting)).items():
            del waiting[extension]
            if isinstance(owner, Space):
                owner.join(extension)
            elif owner is not extension:
                extension.extended = owner
                owner.parts += (extension,)


def _stand_ins(waiting: dict[Scope, Scope]) -> dict[Scope, Scope]:
    """Declare an extension in place of each type that is not in the folder or is a plain table."""
    # An imported name may yet resolve to a stand-in, so the others go first.
    bound = {e for e, s in waiting.items() if any(b.values for b in s.bindings.get(e.name, ()))}
    local = {extension: around for extension, around in waiting.items() if extension not in bound}
    owners, first = {}, dict[tuple[Scope, str], Scope]()
    for extension, around in (local or waiting).items():
        # The other files of a namespace wait a round, to find this stand-in and share it.
        if first.setdefault((around.space or around, extension.name), around) is around:
            owners[extension] = around.definitions.setdefault(extension.name, [extension])[0]
            if around.space and owners[extension] is extension:
                around.space.holders.setdefault(extension.name, []).append(around)
    return owners

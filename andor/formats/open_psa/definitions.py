"""What a model defines, and which definition a name means from where it stands."""

from collections.abc import Iterable, Iterator
from typing import TypeAlias

import attrs

from andor.formats.markup import Element
from andor.formats.names import misspelt, tidy
from andor.support.errors import ProblemError
from andor.support.wording import quote, suggest

_EVENTS = ("define-gate", "define-basic-event", "define-house-event")
_CONTAINERS = ("define-fault-tree", "define-component", "model-data")
_PHASES = ("define-alignment", "define-mission", "define-phase")
_READ = (*_EVENTS, *_CONTAINERS, "define-parameter", "define-ccf-group")
_UNREAD = {
    "include": "; load the files together, as a list",
    "define-substitution": "",
    "set-house-event": "",
}
_REMARKS = ("label", "attributes")

Scope: TypeAlias = tuple[str, ...]  # the names of a fault tree and of the components within it


@attrs.define
class Definition:
    """Something with a ``name``: its own if it is public, and else its path."""

    name: str
    kind: str
    element: Element
    scope: Scope
    role: str
    members: list[str] = attrs.Factory(list)  # of a common-cause group

    @property
    def body(self) -> list[Element]:
        """What the definition holds, besides remarks."""
        return [each for each in self.element.children if each.tag not in _REMARKS]

    @property
    def label(self) -> str:
        """Its description, on one line."""
        labels = [each.text for each in self.element.children if each.tag == "label"]
        return " ".join(" ".join(labels).split())


class Namespace(dict[str, Definition]):
    """Definitions by name."""

    def __init__(self) -> None:
        self._by_path: dict[str, Definition] = {}

    def define(self, element: Element, scope: Scope, role: str) -> Definition:
        """Add a definition, which must be the first of its name."""
        own = tidy(element.require("name"))
        path = ".".join((*scope, own))
        name = own if role == "public" else path
        if first := self._by_path.get(path) or self.get(name):
            raise element.refusal(f"{quote(own)} is already defined on {first.element.place}")
        kind = element.tag.removeprefix("define-")
        self[name] = self._by_path[path] = Definition(name, kind, element, scope, role)
        return self[name]

    def meanings(self, name: str, scope: Scope) -> Iterator[Definition]:
        """Look in the container itself, among public names and full paths, and then further out."""
        if found := self._by_path.get(".".join((*scope, name))):
            yield found
        if name in self:
            yield self[name]
        for depth in 0, *range(len(scope) - 1, 0, -1):
            if found := self._by_path.get(".".join((*scope[:depth], name))):
                yield found

    def undefined(self, reference: Element, kind: str, name: str) -> ProblemError:
        """Build the error for a name that means nothing."""
        paths = [path for path in self._by_path if path.endswith(f".{name}")]
        hint = suggest(paths[0], paths) if paths else suggest(name, self)
        return reference.refusal(f"{kind} {quote(name)} is not defined{hint}")


class Definitions:
    """The ``events``, gates among them, the ``parameters`` and the ``groups`` of some files."""

    def __init__(self, models: Iterable[Element]) -> None:
        self.events, self.parameters, self.groups = Namespace(), Namespace(), Namespace()
        for model in models:
            self._collect(model, (), "public")
        taken: dict[str, str] = {}
        for group in self.groups.values():
            members = [m for each in group.body if each.tag == "members" for m in each.children]
            for member in members:
                name = self._member(member, group.scope, group.role)
                if name in taken:
                    raise member.refusal(f"{quote(name)} is already in group {quote(taken[name])}")
                taken[name] = group.name
                group.members.append(name)

    def _collect(self, container: Element, scope: Scope, inherited: str) -> None:
        for element in container.children:
            role = element.attributes.get("role", inherited).strip().lower()
            if role not in ("public", "private"):
                raise element.refusal(f"a role is public or private, not {quote(role)}")
            if element.tag in _EVENTS:
                self.events.define(element, scope, role)
            elif element.tag in _CONTAINERS + _PHASES:
                name = tidy(element.attributes.get("name", ""))
                self._collect(element, (*scope, name) if name else scope, role)
            elif element.tag == "define-parameter":
                self.parameters.define(element, scope, role)
            elif element.tag == "define-ccf-group":
                self.groups.define(element, scope, role)
            elif element.tag in _UNREAD:
                raise element.refusal(
                    f"<{element.tag}> would change the cut sets, and is not read"
                    + _UNREAD[element.tag]
                )
            elif meant := misspelt(element.tag, _READ):
                raise element.refusal(f"unknown <{element.tag}>; did you mean <{meant}>?")

    def _member(self, member: Element, scope: Scope, role: str) -> str:
        """A group defines its members, unless they are defined already, without a probability."""
        if member.tag != "basic-event":
            raise member.refusal(f"a group's member is a <basic-event>, not <{member.tag}>")
        name = tidy(member.require("name"))
        known = next(self.events.meanings(name, scope), None)
        if known is None and "." in name:
            raise self.events.undefined(member, member.tag, name)
        if known is None or (role == "private" and known.scope != scope and "." not in name):
            return self.events.define(member, scope, role).name
        if known.kind != "basic-event" or known.body:
            raise member.refusal(
                f"{quote(name)} gets its probability from its group, "
                f"but is also defined on {known.element.place}"
            )
        return known.name

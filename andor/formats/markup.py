"""XML as a tree whose elements know their lines. Entities are refused, and nothing is fetched."""

from xml.parsers import expat

import attrs

from andor.formats.files import MAX_NESTING, too_deep
from andor.support.errors import ProblemError
from andor.support.wording import quote


@attrs.define
class Element:
    """An XML element. Its ``tag`` is in lower case, without a namespace prefix."""

    tag: str
    attributes: dict[str, str]
    line: int
    children: list["Element"]
    pieces: list[str]
    file: str | None = None  # named where a model has several

    @property
    def text(self) -> str:
        """The text directly inside the element."""
        return "".join(self.pieces)

    @property
    def place(self) -> str:
        """Where the element begins."""
        return f"line {self.line} of {self.file}" if self.file else f"line {self.line}"

    def refusal(self, message: str) -> ProblemError:
        """Build an error that names the element's place."""
        return ProblemError(f"{self.place}: {message}")

    def require(self, name: str) -> str:
        """Return an attribute that the element must have."""
        if name not in self.attributes:
            raise self.refusal(f"<{self.tag}> needs the attribute {name!r}")
        return self.attributes[name]


def parse_xml(data: str | bytes, root: str, file: str | None = None) -> Element:
    """Return the outermost element, which must be ``root``."""
    parser = expat.ParserCreate()
    parser.buffer_text = True
    stack = [Element("", {}, 0, [], [])]

    def start(tag: str, attributes: dict[str, str]) -> None:
        if len(stack) > MAX_NESTING:
            raise too_deep()
        tag = tag.rpartition(":")[2].lower()
        element = Element(tag, attributes, parser.CurrentLineNumber, [], [], file)
        stack[-1].children.append(element)
        stack.append(element)

    def refuse_entity(name: str, *_: object) -> None:
        raise ProblemError(f"line {parser.CurrentLineNumber}: the entity {quote(name)} is refused")

    parser.StartElementHandler = start
    parser.EndElementHandler = lambda _: stack.pop()
    parser.CharacterDataHandler = lambda text: stack[-1].pieces.append(text)
    parser.EntityDeclHandler = parser.SkippedEntityHandler = refuse_entity
    try:
        parser.Parse(data, True)
    except ProblemError:
        raise
    except (expat.ExpatError, LookupError, ValueError) as error:
        raise ProblemError(f"not valid XML: {error}") from None
    outermost = stack[0].children[0]
    if outermost.tag != root:
        raise outermost.refusal(f"the file must be one <{root}>, not {quote(outermost.tag)}")
    return outermost

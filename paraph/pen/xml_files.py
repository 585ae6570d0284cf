"""Pen files in XML. The formats are told apart by their root element."""

import io
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import iterparse

from paraph import limits
from paraph.errors import UnreadableError
from paraph.pen import inkml, svg
from paraph.pen.trace import Trace

READERS = {"ink": inkml.read, "svg": svg.read}


def recognises(text: str) -> bool:
    return text.lstrip().startswith("<")


def read(text: str) -> list[Trace]:
    root = _parse(text)
    if root.tag not in READERS:
        raise UnreadableError("The file is XML, but not InkML or SVG: its root is neither <ink> nor <svg>.")
    return READERS[root.tag](root)


def _parse(text: str) -> Element:
    """Parses the XML and drops its namespaces, which programs variously prefix, omit or misspell."""
    depth = 0
    try:
        for event, element in iterparse(io.StringIO(text.lstrip()), events=("start", "end")):
            depth += 1 if event == "start" else -1
            limits.XML_DEPTH.check(depth)
            element.tag = element.tag.rpartition("}")[2]
    except DefusedXmlException as error:
        raise UnreadableError("The XML declares entities, which are not allowed.") from error
    except ParseError as error:
        raise UnreadableError(f"The XML is cut short or damaged: {error}.") from error
    return element

"""Opens a Word file whole, or only its opening, since parsing all of a long one takes a second."""

import io
import re
from typing import Any

from docx.opc.constants import CONTENT_TYPE
from docx.opc.package import Unmarshaller
from docx.opc.part import PartFactory
from docx.opc.pkgreader import PackageReader
from docx.package import Package
from lxml import etree

_PARAGRAPH_END = b"</w:p>"


class WordPackage:
    def __init__(self, content: bytes) -> None:
        self._parts = PackageReader.from_file(io.BytesIO(content))
        self.xml: bytes = next(
            xml for _, kind, _, xml in self._parts.iter_sparts() if kind == CONTENT_TYPE.WML_DOCUMENT_MAIN
        )

    @property
    def characters(self) -> int:
        return len(b"".join(re.findall(rb"<[wm]:t(?: [^<>]*)?>([^<]*)", self.xml)).decode(errors="ignore"))

    @property
    def paragraphs_with_text(self) -> int:
        return sum(b"</w:r>" in paragraph for paragraph in self.xml.split(_PARAGRAPH_END))

    def _opening(self, size: int) -> bytes:
        if (end := self.xml.find(_PARAGRAPH_END, size)) < 0:
            return self.xml
        closing_open_tags = etree.XMLParser(recover=True, resolve_entities=False)
        return bytes(etree.tostring(etree.fromstring(self.xml[: end + len(_PARAGRAPH_END)], closing_open_tags)))

    def document(self, size: int) -> Any:
        """Up to the first paragraph that ends past `size` bytes of its XML."""

        def part(name: Any, kind: str, relation: str, xml: bytes, package: Any) -> Any:
            return PartFactory(name, kind, relation, self._opening(size) if xml is self.xml else xml, package)

        Unmarshaller.unmarshal(self._parts, package := Package(), part)
        return package.main_document_part.document

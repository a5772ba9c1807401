"""The archive that xlsx and xlsb share."""

import io
import posixpath
from typing import IO
from xml.etree import ElementTree
from zipfile import ZipFile


class Package(ZipFile):
    def part(self, name: str) -> IO[bytes]:
        """Empty if it is missing. Some programs write a part's name in another case, or with backslashes."""
        found = (part for part in self.namelist() if part.replace("\\", "/").lower() == name.lower())
        return next(map(self.open, found), io.BytesIO())

    def elements(self, name: str, query: str) -> list[ElementTree.Element]:
        with self.part(name) as file:
            return ElementTree.fromstring(file.read() or b"<none/>").findall(query)

    def related(self, workbook: str) -> dict[str, str]:
        """The names of the workbook's parts, by the ids under which it refers to them."""
        links = self.elements(f"xl/_rels/{workbook}.rels", "*")
        return {link.get("Id", ""): posixpath.join("xl", link.get("Target", "")).lstrip("/") for link in links}

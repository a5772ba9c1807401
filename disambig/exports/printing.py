"""The register's paragraphs as a web page and as a Word file, both in two columns."""

import io
import re
import zipfile
from collections.abc import Sequence
from html import escape
from itertools import zip_longest
from typing import TYPE_CHECKING

from disambig.exports.register import TITLE, Paragraph, Run
from disambig.exports.xlsx import CREATED

if TYPE_CHECKING:
    from docx.document import Document

NOT_IN_XML = re.compile("[\x00-\x1f\ud800-\udfff\ufffe\uffff]")
ABOVE_THE_COLUMNS = 2  # the title and the preface
STYLESHEET = """
@page { margin: 20mm 18mm; @bottom-center { content: counter(page); font: 9pt Georgia, serif } }
body { font: 11pt/1.3 Georgia, "Times New Roman", serif; color: #000; background: #fff; margin: 0 }
@media screen { body { max-width: 56rem; margin: 3rem auto; padding: 0 1rem } }
@media print { body { font-size: 9.5pt } main { columns: 2; column-gap: 8mm } }
h1 { font-size: 2em; font-weight: normal; margin: 0 0 .3em }
h2 { font-size: 1.3em; margin: 1em 0 .2em; break-after: avoid }
h2:first-child { margin-top: 0 }
p { margin: 0; overflow-wrap: anywhere; orphans: 2; widows: 2 }
a { color: inherit; text-decoration-color: #999 }
.preface { font-style: italic; margin-bottom: 1.5em }
.entry, .source { margin-top: .25em; padding-left: 2em; text-indent: -2em }
.detail { padding-left: 2em; text-indent: -1em; break-before: avoid }
.detail, .source { font-size: .9em }
"""
HTML_TAGS = {"title": "h1", "heading": "h2", "name": "b", "italic": "i"}
WORD_STYLES = {  # the size, left indent, first line's indent and space above, in points
    "title": ("Title", 20, 0, 0, 0),
    "preface": ("Subtitle", 10, 0, 0, 0),
    "heading": ("Heading 1", 13, 0, 0, 12),
    "entry": ("Index 1", 10, 20, -20, 2),
    "detail": ("Index 2", 9, 20, -10, 0),
    "source": ("Bibliography", 9, 20, -20, 2),
}
WORD_RUNS = {"": "", "name": '<w:rPr><w:rStyle w:val="Strong"/></w:rPr>', "italic": "<w:rPr><w:i/></w:rPr>"}


def register_html(paragraphs: Sequence[Paragraph]) -> bytes:
    """One file, which loads nothing else."""
    blocks = list(map(_html_paragraph, paragraphs))
    lines = (
        '<!doctype html>\n<html lang="en">\n<meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f"<title>{TITLE}</title>\n<style>{STYLESHEET}</style>",
        *blocks[:ABOVE_THE_COLUMNS],
        "<main>",
        *blocks[ABOVE_THE_COLUMNS:],
        "</main>\n</html>\n",
    )
    return "\n".join(lines).encode()


def register_docx(paragraphs: Sequence[Paragraph]) -> bytes:
    """Each kind of paragraph has a style of its own, so that a publisher can change the look in one place."""
    from docx.oxml import parse_xml
    from docx.oxml.ns import nsdecls

    document = _empty_document()
    above, below = document.element.body  # the section break between the two parts is a paragraph
    for at, (paragraph, following) in enumerate(zip_longest(paragraphs, paragraphs[1:])):
        # python-docx's own calls search the document for each paragraph, and make no links.
        style = WORD_STYLES[paragraph.style][0].replace(" ", "")
        runs = "".join(map(_word_run, paragraph.runs))
        keep = "<w:keepNext/>" if following and following.style == "detail" else ""
        element = parse_xml(f'<w:p {nsdecls("w")}><w:pPr><w:pStyle w:val="{style}"/>{keep}</w:pPr>{runs}</w:p>')
        (above if at < ABOVE_THE_COLUMNS else below).addprevious(element)
    document.save(file := io.BytesIO())
    return _without_times(file)


def _text(text: str) -> str:
    return escape(NOT_IN_XML.sub(" ", text))


def _html_paragraph(paragraph: Paragraph) -> str:
    tag = HTML_TAGS.get(paragraph.style, "p")
    return f'<{tag} class="{paragraph.style}">{"".join(map(_html_run, paragraph.runs))}</{tag}>'


def _html_run(run: Run) -> str:
    if run.link:
        return f'<a href="{_text(run.link)}">{_text(run.text)}</a>'
    if tag := HTML_TAGS.get(run.style):
        return f'<{tag} dir="auto">{_text(run.text)}</{tag}>'
    return _text(run.text)


def _word_run(run: Run) -> str:
    xml = f'<w:r>{WORD_RUNS[run.style]}<w:t xml:space="preserve">{_text(run.text)}</w:t></w:r>'
    address = run.link.replace('"', "%22").replace("\\", "%5C")  # either would end the field's argument
    return f'<w:fldSimple w:instr="HYPERLINK &quot;{_text(address)}&quot;">{xml}</w:fldSimple>' if address else xml


def _empty_document() -> "Document":
    """A4, with numbered pages, and a second section of two columns."""
    import docx
    from docx.enum.section import WD_SECTION
    from docx.enum.text import WD_ALIGN_PARAGRAPH
    from docx.oxml import OxmlElement
    from docx.oxml.ns import qn
    from docx.shared import Mm

    document = docx.Document()
    about = document.core_properties
    about.title, about.author, about.comments, about.created, about.modified = TITLE, "", "", CREATED, CREATED
    page = document.sections[0]
    page.page_width, page.page_height = Mm(210), Mm(297)
    page.left_margin = page.right_margin = page.top_margin = page.bottom_margin = Mm(22)
    footer = page.footer.paragraphs[0]
    footer.alignment = WD_ALIGN_PARAGRAPH.CENTER
    footer._p.append(OxmlElement("w:fldSimple", {qn("w:instr"): "PAGE"}))
    document.add_section(WD_SECTION.CONTINUOUS)._sectPr.find(qn("w:cols")).set(qn("w:num"), "2")
    _define_styles(document)
    return document


def _define_styles(document: "Document") -> None:
    from docx.enum.style import WD_STYLE_TYPE
    from docx.shared import Pt

    document.styles["Normal"].font.name = "Times New Roman"
    for kind, (name, size, left, first_line, above) in WORD_STYLES.items():
        if name in document.styles:
            document.styles[name].delete()  # the template's own are blue and without serifs
        style = document.styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH, builtin=True)
        style.base_style = document.styles["Normal"]
        style.font.size, style.font.bold, style.font.italic = Pt(size), kind == "heading" or None, kind == "preface"
        form = style.paragraph_format
        form.left_indent, form.first_line_indent, form.space_before = Pt(left), Pt(first_line), Pt(above)
        form.space_after, form.line_spacing = Pt(4 if kind == "title" else 0), 1
        form.keep_with_next, form.widow_control = kind == "heading", True


def _without_times(file: io.BytesIO) -> bytes:
    """The same bytes each time."""
    with zipfile.ZipFile(file) as old, zipfile.ZipFile(result := io.BytesIO(), "w") as new:
        for name in old.namelist():
            new.writestr(zipfile.ZipInfo(name), old.read(name), zipfile.ZIP_DEFLATED)
    return result.getvalue()

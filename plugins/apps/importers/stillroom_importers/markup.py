"""HTML and PDF as Markdown, so that their structure survives."""

import io
import re
from html.parser import HTMLParser

from stillroom.errors import InputError

_UNSEEN = frozenset("script style template noscript svg nav".split())
_BLOCKS = frozenset("p div section article main header footer aside blockquote ul ol dl table figure form hr".split())
_OPENERS = {"li": "\n- ", "br": "\n", "tr": "\n| ", "dt": "\n", "dd": "\n", "code": "`"}
_CLOSERS = {"td": " | ", "th": " | ", "code": "`"}
_HEADINGS = {f"h{level}": "#" * level for level in range(1, 7)}
_SPACE = re.compile(r"\s+")


class _Reader(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.parts = ["\n\n"]
        self.title = ""
        self._unseen: list[str] = []
        self._verbatim = False

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag in _UNSEEN or tag == "title":
            self._unseen.append(tag)
        elif tag == "pre":
            self._put("\n\n```\n")
            self._verbatim = True
        elif self._verbatim:
            self._put("\n" * (tag == "br"))
        elif tag in _HEADINGS:
            self._put(f"\n\n{_HEADINGS[tag]} ")
        else:
            self._mark(tag, _OPENERS)

    def handle_endtag(self, tag: str) -> None:
        if self._unseen:
            if tag == self._unseen[-1]:
                self._unseen.pop()
        elif tag == "pre" and self._verbatim:
            self._put("```\n\n" if self.parts[-1].endswith("\n") else "\n```\n\n")
            self._verbatim = False
        elif not self._verbatim:
            self._mark(tag, _CLOSERS)

    def handle_data(self, data: str) -> None:
        if self._unseen == ["title"]:
            self.title = " ".join(f"{self.title}{data}".split())
        elif self._verbatim:
            self._put(data.removeprefix("\n") if self.parts[-1].endswith("```\n") else data)
        else:
            text = _SPACE.sub(" ", data.replace("¶", ""))
            self._put(text.lstrip() if self.parts[-1][-1].isspace() else text)

    def _mark(self, tag: str, marks: dict[str, str]) -> None:
        is_block = tag in _BLOCKS or tag in _HEADINGS
        # A paragraph that opens an item or a cell stays on its line.
        if not (is_block and self.parts[-1].endswith(("- ", "| ", "# ")) and tag in ("p", "div")):
            self._put("\n\n" if is_block else marks.get(tag, ""))

    def _put(self, text: str) -> None:
        if text and not self._unseen:
            self.parts.append(text)


def from_html(source: str) -> str:
    """Keep the headings, paragraphs, lists, tables and code, and leave out scripts and navigation."""
    reader = _Reader()
    try:
        reader.feed(source)
        reader.close()
    except AssertionError as error:
        raise InputError(f"Its HTML cannot be read: {error}.") from None
    text = re.sub(r"\n{3,}", "\n\n", "\n".join(line.rstrip() for line in "".join(reader.parts).split("\n"))).strip()
    titled = not reader.title or "\n# " in f"\n{text}"
    return text + "\n" if titled else f"# {reader.title}\n\n{text}\n"


def from_pdf(data: bytes) -> str:
    """Put each page's text under a heading that gives its number."""
    try:
        import pypdf
    except ImportError:
        raise InputError('Reading PDF takes an extra. In your clone, run: pip install ".[pdf]"') from None
    try:
        pages = [page.extract_text().strip() for page in pypdf.PdfReader(io.BytesIO(data)).pages]
    # pypdf lets the errors of a damaged file through as they arise.
    except (
        pypdf.errors.PyPdfError,
        pypdf.errors.DependencyError,
        ValueError,
        LookupError,
        TypeError,
        AttributeError,
    ) as error:
        raise InputError(f"It is damaged or locked with a password ({error}).") from None
    if not any(pages):
        raise InputError("It has no text layer, so it may be a scan. Run OCR on it first.")
    text = "".join(f"# Page {number}\n\n{page}\n\n" for number, page in enumerate(pages, 1) if page)
    return text.encode(errors="replace").decode()

"""What is to be counted: a typed size, or an image or PDF whose sizes are read without decoding its pixels."""

import io
import re
import threading
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from PIL import ExifTags, Image, ImageSequence

from costlib.errors import InputError
from costlib.planning.images.geometry import Size
from costlib.planning.images.rules import settings
from costlib.readers.intake.opening import members

if TYPE_CHECKING:
    from pypdfium2 import PdfDocument

MAX_FILE_MB = 200
MAX_PAGES = 5000
MAX_SIDE = 100_000
FORMATS = ("JPEG", "PNG", "GIF", "BMP", "WEBP", "TIFF", "AVIF")
# Pillow and PDFium raise many kinds of error on a damaged file.
DAMAGE = (OSError, ValueError, SyntaxError, EOFError, TypeError, KeyError, RuntimeError)

_TYPED_SIZE = re.compile(r"(\d{1,9})\s*[x×*]\s*(\d{1,9})(\s*px)?")
_QUARTER_TURNS = (5, 6, 7, 8)
# PDFium is not thread-safe, and each visitor has a thread.
_PDFIUM = threading.Lock()
# Pillow warns of large images and odd metadata, which do not matter to a header's size.
warnings.filterwarnings("ignore", module=r"PIL\.")


@dataclass(frozen=True)
class Content:
    """All that decides a count: an image's size in pixels, or each PDF page's in points."""

    sizes: tuple[Size, ...]
    is_pdf: bool = False
    # The length of a PDF's text. None for a typed paper size.
    characters: int | None = None

    @property
    def usual_size(self) -> Size:
        return max(dict.fromkeys(self.sizes), key=self.sizes.count)


@dataclass(frozen=True)
class Item:
    """With no `content`, `problem` says why."""

    name: str
    content: Content | None = None
    problem: str | None = None


def typed_item(text: str) -> Item:
    """`1920x1080`, or a paper size for one PDF page."""
    written = text.strip().lower()
    if paper := settings().papers.get(written):
        return Item(f"{written.title()} PDF page", Content((paper,), is_pdf=True))
    if not (found := _TYPED_SIZE.fullmatch(written)):
        return Item(text, problem="Not a size. Write width x height in pixels, such as 1920x1080, or A4 or Letter.")
    size = Size(int(found[1]), int(found[2]))
    if min(size) < 1 or max(size) > MAX_SIDE:
        return Item(text, problem=f"Each side must be from 1 to {MAX_SIDE:,} pixels.")
    return Item(f"{size} image", Content((size,)))


def named_items(arguments: Iterable[str]) -> Iterator[Item]:
    """Sizes, files and folders, as a command line names them."""
    for argument in arguments:
        path = Path(argument)
        if not path.exists():
            typed = typed_item(argument)
            is_size = typed.content or _TYPED_SIZE.fullmatch(argument.lower())
            yield typed if is_size else Item(argument, problem="No such file, and not a size such as 1920x1080.")
            continue
        for file, name in members(path, argument.rstrip("/")):
            try:
                with file.open("rb") as opened:
                    yield read_item(opened, name)
            except OSError as error:
                yield Item(name, problem=f"{error.strerror}.")


def read_item(file: BinaryIO, name: str) -> Item:
    """Never raises for a bad file, so that the others still count."""
    length = file.seek(0, io.SEEK_END)
    if not 0 < length <= MAX_FILE_MB << 20:
        return Item(name, problem=f"Larger than the {MAX_FILE_MB} MB limit." if length else "The file is empty.")
    file.seek(0)
    try:
        return Item(name, _pdf(file) if b"%PDF-" in file.read(1024) else _image(file))
    except InputError as error:
        return Item(name, problem=str(error))
    except Image.DecompressionBombError:
        return Item(name, problem=f"Larger than the {2 * (Image.MAX_IMAGE_PIXELS or 0) // 10**6} megapixel limit.")
    except DAMAGE:
        return Item(name, problem=f"Damaged, or not a PDF or an image in {', '.join(FORMATS)} format.")


@contextmanager
def open_pdf(file: BinaryIO) -> Iterator["PdfDocument"]:
    import pypdfium2

    with _PDFIUM:
        try:
            with pypdfium2.PdfDocument(file) as document:
                yield document
        except pypdfium2.PdfiumError as error:
            locked = error.err_code in (pypdfium2.raw.FPDF_ERR_PASSWORD, pypdfium2.raw.FPDF_ERR_SECURITY)
            cause = "encrypted. Save a copy without the password" if locked else "damaged, or has no pages"
            raise InputError(f"The PDF is {cause}.") from error


def _image(file: BinaryIO) -> Content:
    with Image.open(file, formats=FORMATS) as image:
        if image.format == "TIFF":
            # A scan may hold many pages, and Pillow has already turned each upright.
            return Content(tuple(Size(*page.size) for page in ImageSequence.Iterator(image)))
        # PNG's own getexif decodes every pixel in search of late metadata.
        orientation = Image.Image.getexif(image).get(ExifTags.Base.Orientation)
        return Content((Size(*image.size[:: -1 if orientation in _QUARTER_TURNS else 1]),))


def _pdf(file: BinaryIO) -> Content:
    with open_pdf(file) as document:
        if len(document) > MAX_PAGES:
            raise InputError(f"Longer than the {MAX_PAGES:,} page limit.")
        sizes, characters = [], 0
        for page in document:
            sizes.append(Size(*(max(1, round(side)) for side in page.get_size())))
            characters += page.get_textpage().count_chars()
            page.close()
        return Content(tuple(sizes), is_pdf=True, characters=characters)

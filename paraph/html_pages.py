"""What the reports share. Each is one HTML file, with its pictures inside."""

import base64
import io

from jinja2 import Environment, PackageLoader, Template
from PIL import Image

from paraph.arrays import Pixels

GREYS = (0, 85, 170, 255)  # two bits a pixel keep a page of thousands of signatures small


def page_named(package: str, name: str) -> Template:
    pages = Environment(loader=PackageLoader(package, "."), autoescape=True, trim_blocks=True, lstrip_blocks=True)
    return pages.get_template(name)


def ink_url(mask: Pixels, largest: tuple[int, int]) -> str:
    picture = Image.fromarray(~mask)
    picture.thumbnail(largest)
    picture = picture.point(lambda shade: shade * len(GREYS) // 256)
    picture.putpalette([grey for grey in GREYS for _ in "RGB"])
    return data_url(picture, "PNG", bits=2)


def data_url(picture: Image.Image, file_format: str, **options: int) -> str:
    picture.save(file := io.BytesIO(), file_format, **options)
    return f"data:image/{file_format.lower()};base64,{base64.b64encode(file.getvalue()).decode()}"

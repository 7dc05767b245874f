import json
import shutil
import sys
from importlib.util import find_spec

import pytest
from PIL import Image

RED, BLUE, CLEAR = (255, 0, 0, 255), (0, 0, 255, 255), (0, 0, 0, 0)
needs_chafa = pytest.mark.skipif(not find_spec("chafa") and not shutil.which("chafa"), reason="there is no chafa")

#: Takes the options that its version of chafa takes, and fills the box with the image's first pixel.
_STAND_IN = """
import sys
from PIL import Image
if sys.argv[1:] == ["--version"]:
    print("Chafa version %d.%d.%d" % VERSION)
    sys.exit()
options = dict(argument.partition("=")[::2] for argument in sys.argv[1:-1])
known = "format colors color-space symbols optimize dither size stretch polite animate preprocess".split()
assert {name[2:] for name in options} <= {*known, "probe"}, "unknown option"
assert options.get("--probe") == ("off" if VERSION >= (1, 16) else None), "wrong --probe"
assert (options["--polite"], options["--animate"], options["--stretch"]) == ("on", "off", "")
image, (cols, rows) = Image.open(sys.argv[-1]), map(int, options["--size"].split("x"))
if options["--format"] == "sixels":
    print('\\x1bP0;1;0q"1;1;%d;%d\\x1b\\\\' % image.size)
else:
    colour = {"full": "48;2;%d;%d;%d" % image.getpixel((0, 0))[:3], "240": "48;5;196", "none": "0"}[options["--colors"]]
    print((f"\\x1b[{colour}m{' ' * cols}\\x1b[0m\\n") * rows, end="")
"""


def halves(size=(200, 100)):
    """Red on the left, and blue on the right."""
    image = Image.new("RGBA", size, BLUE)
    image.paste(RED, (0, 0, size[0] // 2, size[1]))
    return image


@pytest.fixture
def picture(tmp_path):
    halves().save(path := tmp_path / "halves.png")
    return str(path)


@pytest.fixture
def stand_in(tmp_path):
    def make(version=(1, 12, 4), source=_STAND_IN):
        (path := tmp_path / "stand-in").write_text(f"#!{sys.executable}\nVERSION = {version}\n{source}")
        path.chmod(0o755)
        return str(path)

    return make


@pytest.fixture
def configure(home):
    def write(values):
        (path := home / ".config/termvis/config.json").parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(values))
        return path

    return write

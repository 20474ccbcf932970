import json
from base64 import b64decode
from html.parser import HTMLParser
from io import BytesIO

import matplotlib.pyplot as plt
import pytest
from PIL import Image

from liois.plots.slider import slider


def grey(level):
    return plt.figure(figsize=(1, 1), facecolor=str(level))


def level_of(address):
    return Image.open(BytesIO(b64decode(address.partition(",")[2]))).getpixel((0, 0))[0] / 255


def test_each_value_has_its_frame_and_the_still_is_the_start():
    tags, parser, alt = {}, HTMLParser(), 'A "grey" <b>square</b>'
    parser.handle_starttag = lambda tag, attributes: tags.update({tag: dict(attributes)})
    open_before = plt.get_fignums()
    parser.feed(slider(grey, [0, 0.2, 1], start=0.2, label="<i>level", alt=alt)._repr_html_())

    texts, pictures = zip(*json.loads(tags["input"]["data-frames"]), strict=True)
    assert texts == ("0", "0.2", "1")
    assert list(map(level_of, pictures)) == pytest.approx([0, 0.2, 1], abs=0.01)
    assert tags["img"]["src"] == pictures[int(tags["input"]["value"])] == pictures[1]
    assert tags["img"]["alt"] == alt and "i" not in tags
    assert plt.get_fignums() == open_before

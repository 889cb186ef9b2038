"""Rebuild the bundled Chinese font: python tools/subset_font.py NotoSansCJK-Regular.ttc

It keeps GB 2312 (6,763 characters, with punctuation and Greek) and Latin-1.
"""

import sys
from pathlib import Path

from fontTools import subset
from fontTools.ttLib import TTCollection

TARGET = Path(__file__).parents[1] / "wordle_lib/display/static/NotoSansSC-subset.otf"

pairs = (bytes([high, low]) for high in range(0xA1, 0xF8) for low in range(0xA1, 0xFF))
text = "".join(pair.decode("gb2312", "ignore") for pair in pairs)
font = next(
    font
    for font in TTCollection(sys.argv[1]).fonts
    if font["name"].getDebugName(1) == "Noto Sans CJK SC"
)
subsetter = subset.Subsetter(subset.Options(layout_features=[], hinting=False, name_IDs=["*"]))
subsetter.populate(text=text + "—–−✓", unicodes=range(0x20, 0x100))
subsetter.subset(font)
for record in font["name"].names:  # its own name, so that it never hides the full font
    if record.nameID in (1, 4, 16):
        record.string = "Wordle Course Sans"
font.save(TARGET)

"""Makes the three built-in fonts. README.md, beside this file, says how to run it."""

import gzip
import struct
import sys
from pathlib import Path

from fontTools.pens.qu2cuPen import Qu2CuPen
from fontTools.pens.recordingPen import DecomposingRecordingPen, RecordingPen
from fontTools.ttLib import TTFont

HERE = Path(__file__).parent
FONTS = Path(sys.argv[1] if sys.argv[1:] else "/usr/share/fonts")


def characters(ranges):
    """The characters of hexadecimal ranges such as "20-7e a0"."""
    ends = ([int(end, 16) for end in part.split("-")] for part in ranges.split())
    return "".join(chr(code) for pair in ends for code in range(pair[0], pair[-1] + 1))


# ---- smooth.bin; smooth.rs describes the format.

EM, KERNING_STEP = 1408, 16
WANTED = sorted(set(
    characters("20-7e a0-17f 18f 192 1a0-1a1 1af-1b0 1cd-1dc 218-21b 259 2bb-2bc 2c6-2c7 2d8-2dd")
    + characters("300-30c 323 327-328 20d7 1e9e 1ea0-1ef9")  # accents, Vietnamese
    + characters("37e 384-3ce 3d1 3d5 3f5")  # Greek
    + characters("400-45f 490-493 496-49b 4a2-4a3 4ae-4b3 4b6-4b7 4ba-4bb 4d8-4d9 4e2-4e3 4e8-4e9 4ee-4ef")
    + characters("2002-2015 2018-201e 2020-2022 2026 202f 2030 2032-2033 2039-203a 2044")
    + characters("2070-208e 2190-2199")  # raised and lowered digits, arrows
    + "€₴₹₽₩₺₫₿№™℃ℓ\u2126⅓⅔⅛ᵢₙₓˣᵀ⇐⇒⇔↦↵↺↻⇌"
    + "∀∂∃∅∆∇∈∉∏∑−∓∘∙√∛∝∞∠∣∥∧∨∩∪∫∮∴∼≅≈≠≡≤≥≪≫⊂⊃⊆⊇⊕⊥⋅⌊⌋⌈⌉⟨⟩ℕℤℚℝℂℏ"
    + "■□▲△▶▷▼▽◀◁◆◇○●★☆♠♡♣♥♦♪♫♔♕♖♗♘♙♚♛♜♝♞♟⚠✓✔✕✖✗✘❤⌘⇧⌫⏎"
))
SOURCES = ["opentype/inter/Inter-Regular.otf"] + [
    f"truetype/noto/NotoSans{name}-Regular.ttf" for name in ["Math", "Symbols2", "Symbols", ""]
]


def subtables(table, feature):
    """For each lookup of a feature, its subtables."""
    records = [r.Feature for r in table.FeatureList.FeatureRecord if r.FeatureTag == feature]
    for index in sorted({index for record in records for index in record.LookupListIndex}):
        yield [getattr(sub, "ExtSubTable", sub) for sub in table.LookupList.Lookup[index].SubTable]


def contours(font, name):
    """Each loop of a glyph, as its first point and its steps."""
    glyphs, scale = font.getGlyphSet(), EM / font["head"].unitsPerEm
    whole, cubic = DecomposingRecordingPen(glyphs), RecordingPen()
    glyphs[name].draw(whole)
    whole.replay(Qu2CuPen(cubic, 1, all_cubic=True) if "glyf" in font else cubic)
    for verb, points in cubic.value:
        points = [(round(x * scale), round(y * scale)) for x, y in points]
        if verb == "moveTo":
            start, last, steps = points[0], points[0], []
        elif points:
            steps.append(len(points))
            for point in points:
                steps += [point[0] - last[0], point[1] - last[1]]
                last = point
        else:
            yield start, tuple(steps)


def kerning(font, left, names):
    """How much closer or further each of `names` stands after `left`."""
    total = dict.fromkeys(names, 0)
    for lookup in subtables(font["GPOS"].table, "kern"):
        found = {}
        for sub in (sub for sub in lookup if left in sub.Coverage.glyphs):
            if sub.Format == 1:
                for pair in sub.PairSet[sub.Coverage.glyphs.index(left)].PairValueRecord:
                    found.setdefault(pair.SecondGlyph, pair.Value1)
            else:
                row = sub.Class1Record[sub.ClassDef1.classDefs.get(left, 0)].Class2Record
                for name in names:
                    found.setdefault(name, row[sub.ClassDef2.classDefs.get(name, 0)].Value1)
        for name in total:
            total[name] += getattr(found.get(name), "XAdvance", 0)
    return [round(total[name] * EM / font["head"].unitsPerEm / KERNING_STEP) for name in names]


def number(value):
    value = value * 2 if value >= 0 else -value * 2 - 1
    return bytes([value]) if value < 128 else bytes([value & 127 | 128, value >> 7])


def smooth():
    fonts = [TTFont(FONTS / source) for source in SOURCES]
    inter, maps = fonts[0], [font.getBestCmap() for font in fonts]
    tabular = next(subtables(inter["GSUB"].table, "tnum"))[0].mapping
    glyphs = []
    for ch in WANTED:
        found = [(font, cmap[ord(ch)]) for font, cmap in zip(fonts, maps) if ord(ch) in cmap]
        for font, name in found[:1]:
            glyphs.append((ch, font, tabular[name] if "0" <= ch <= "9" else name))

    # Digits are never kerned, so that a number keeps its width.
    kerned = [name if font is inter and not ch.isdigit() else None for ch, font, name in glyphs]
    rows = [kerning(inter, left, kerned) if left else [0] * len(kerned) for left in kerned]
    rows = [tuple(amount if right else 0 for amount, right in zip(row, kerned)) for row in rows]
    distinct_rows = list(dict.fromkeys(rows))
    columns = list(zip(*distinct_rows))
    distinct_columns = list(dict.fromkeys(columns))

    loops, records, previous = {}, [], 0
    for (ch, font, name), row, column in zip(glyphs, rows, columns):
        parts = list(contours(font, name))
        advance = round(font["hmtx"][name][0] * EM / font["head"].unitsPerEm)
        records += [ord(ch) - previous, advance, distinct_rows.index(row), distinct_columns.index(column), len(parts)]
        for start, steps in parts:
            records += [loops.setdefault(steps, len(loops)), *start]
        previous = ord(ch)

    numbers = [len(loops)] + [n for steps in loops for n in (len(steps), *steps)] + [len(glyphs)] + records
    numbers += [len(distinct_columns)] + [n for row in zip(*distinct_columns) for n in row]
    (HERE / "smooth.bin").write_bytes(b"".join(map(number, numbers)))


# ---- pixel.bin and tiny.bin; dots.rs describes the format.


def read_pcf(name):
    """The rows of each character of one of Debian's fixed-size X fonts."""
    data = gzip.decompress((FONTS / f"X11/misc/{name}.pcf.gz").read_bytes())
    entries = (struct.unpack_from("<4i", data, 8 + 16 * i) for i in range(data[4]))
    tables = {kind: offset + 4 for kind, _, _, offset in entries}
    bitmaps, encodings, height = tables[8], tables[32], int(name.split("x")[1])
    (count,) = struct.unpack_from(">i", data, bitmaps)
    starts = [bitmaps + 20 + 4 * count + n for n in struct.unpack_from(f">{count}i", data, bitmaps + 4)]
    last_row = struct.unpack_from(">5h", data, encodings)[3]
    indices = struct.unpack_from(f">{256 * (last_row + 1)}H", data, encodings + 10)
    return {chr(code): data[starts[i]:][: 4 * height : 4] for code, i in enumerate(indices) if i != 0xFFFF}


def dots(file, glyphs, ranges):
    kept = [ch for ch in characters(ranges) if ch in glyphs]
    steps = [struct.pack(">H", ord(ch) - ord(last)) for ch, last in zip(kept, ["\0"] + kept)]
    (HERE / file).write_bytes(b"".join(steps + [glyphs[ch] for ch in kept]))


smooth()
pixel = read_pcf("6x13")
# The original's dots are small crosses, so that 3.14 reads as 3+14.
for ch, rows in {".": "0000000003300", ":": "0000330003300", ";\u037e": "0000330003240"}.items():
    pixel.update(dict.fromkeys(ch, bytes(int(row) << 4 for row in rows)))
dots("pixel.bin", pixel, "20-233 259-259 2b9-2dd 300-50f 1e00-1eff 2010-2057 2070-20b1 2116-2126 2190-2265 2500-266f 2713-2718")
dots("tiny.bin", read_pcf("4x6"), "20-7e a0-17f 384-3ce 400-45f 490-491 2010-2026 20ac 2190-2195 2212 221a 221e 2260-2265 2588 25a0-25cf 2660-266b")

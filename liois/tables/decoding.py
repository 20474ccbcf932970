"""Name the encoding of a text file, or ask for it."""

import codecs
import re

import chardet

# chardet scores this many bytes.
SAMPLE_BYTES = 16_384
# ASCII reads alike in all candidates, so the sample keeps only the start of each run of it.
_ASCII_RUN = re.compile(rb"([\t-~]{20})[\t-~]+")
# A table has few words to go by. With a smaller lead in confidence, £5 often passes for Ł5.
MIN_LEAD = 0.003


def guess_encoding(name: str, data: bytes) -> str:
    """Return the likeliest codec, unless one that reads the text differently is about as likely."""
    sample = _ASCII_RUN.sub(rb"\1", data)[:SAMPLE_BYTES]
    best, *others = chardet.detect_all(
        sample,
        ignore_threshold=True,
        prefer_superset=True,
        encoding_era=chardet.EncodingEra.MODERN_WEB | chardet.EncodingEra.LEGACY_MAC,
    )
    codec = codecs.lookup(best["encoding"] or "utf-8").name
    for other in others:
        rival = codecs.lookup(other["encoding"] or "utf-8").name
        close = best["confidence"] - other["confidence"] < MIN_LEAD
        if close and sample.decode(rival, "replace") != sample.decode(codec, "replace"):
            raise ValueError(
                f"{name} is not valid UTF-8, and could be {codec} or {rival} among others; name "
                "its encoding with --encoding, such as cp1252 for Excel's CSV in Western Europe "
                "and the Americas"
            )
    return codec

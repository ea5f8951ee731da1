"""Tells a problem's language by its script."""

import re

HAN = "\u3400-\u9fff"


def language_of(text: str) -> str:
    """`zh` or `en`. A Chinese name does not make an English problem Chinese, and Japanese is not Chinese."""
    is_japanese_or_korean = len(re.findall(r"[\u3041-\u30fa\uac00-\ud7af]", text)) > 1
    prose = re.sub(r"\\[a-z]+|<[^<>]*>|&\w+;", "", text)
    is_mostly_han = len(re.findall(f"[{HAN}]", prose)) > len(re.findall("[A-Za-z]{2,}", prose))
    return "zh" if is_mostly_han and not is_japanese_or_korean else "en"

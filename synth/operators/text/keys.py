"""Values by their keys, wherever those stand: in a URL, in JSON, or in `key=value` text.

A key matches in any case, and its first occurrence counts. Each fails where the key is absent.
A witness gives the keys that a text holds.
"""

import json
import re
from functools import lru_cache

from synth.operators.declaration import operator
from synth.operators.roles import Role
from synth.operators.text.patterns import compiled
from synth.operators.text.phrases import in_any_case

QUOTED = r""""(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'"""
HEX = "[0-9a-fA-F]"
ESCAPE = (
    rf"\\u[dD][89abAB]{HEX}{{2}}\\u[dD][c-fC-F]{HEX}{{2}}"
    rf"""|\\u(?:[0-9a-cefA-CEF]{HEX}|[dD][0-7]){HEX}{{2}}|\\["'/\\bfnrt]"""
)
KEY_CHARACTER = "A-Za-z0-9_.-"
NEXT_PAIR = f" [A-Za-z_][{KEY_CHARACTER}]*(?:=|: )"


@lru_cache(maxsize=256)
def url_pair(key: str) -> str:
    return f"[?&;#]{in_any_case(key)}=([^&#]*)"


@lru_cache(maxsize=256)
def json_pair(key: str) -> str:
    return rf"""["']{in_any_case(key)}["']\s*:\s*({QUOTED}|[^"',\[\]{{}}\s]+)"""


@lru_cache(maxsize=256)
def keyed_rest(key: str) -> str:
    return f"[^{KEY_CHARACTER}]{in_any_case(key)} *[=:](.*)"


def value_end(separator: str) -> str:
    """Between pairs that only a space parts, a value may hold spaces too."""
    return in_any_case(separator) if separator.strip(" ") else NEXT_PAIR


def unescaped(quoted: str) -> str:
    def character(found: re.Match[str]) -> str:
        return "'" if found[0] == "\\'" else json.loads(f'"{found[0]}"').replace("\0", "")

    return compiled(ESCAPE).sub(character, quoted[1:-1])


def _url_keys(_: str, text: str) -> list[str]:
    return re.findall(r"(?:^|[?&#])([\w.-]+)=", text) if re.search("[?&]", text) else []


def _json_keys(_: str, text: str) -> list[str]:
    return re.findall(r"""["']([^\W\d][\w .-]*)["']\s*:""", text)


def _pair_keys(_: str, text: str) -> list[str]:
    """The last word before each sign, and the last two."""
    labels = re.findall(r"(?<![\w.-])((?:[^\W\d]+ )?([^\W\d][\w.-]*)) ?(?:=|:(?!//))", text)
    return [key for keys in labels for key in dict.fromkeys(reversed(keys))]


@operator(role=Role.KEYED, witnesses=(None, _url_keys))
def url_value(text: str, key: str) -> str | None:
    """The value of a parameter of a URL or a query string, as it is written."""
    found = compiled(url_pair(key)).search("&" + text)
    return found[1] if found else None


@operator(role=Role.KEYED, witnesses=(None, _json_keys))
def json_value(text: str, key: str) -> str | None:
    """A string or a number in JSON, at any depth, with its escapes read. It fails on `null`."""
    found = compiled(json_pair(key)).search(text)
    if not found or found[1] in ("null", "None"):
        return None
    return unescaped(found[1]) if found[1][0] in "\"'" else found[1]


@operator(role=Role.KEYED, witnesses=(None, _pair_keys, lambda _r, text, _k: _separators(text)))
def value_of(text: str, key: str, separator: str) -> str | None:
    """What follows `key=` or `key:`, trimmed: in quotes, or else up to the separator. If that is
    a space, the value runs up to the next key."""
    found = compiled(keyed_rest(key)).search(" " + text)
    if not found:
        return None
    if quoted := compiled(QUOTED).match(found[1].strip()):
        return unescaped(quoted[0])
    return compiled(value_end(separator)).split(found[1], maxsplit=1)[0].strip()


def _separators(text: str) -> list[str]:
    return [separator for separator in ";|,&\n\t/ " if separator in text]

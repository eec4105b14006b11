"""Short readers for the ways that one table writes its dates, times and amounts.

An operator such as `parse_date` knows dozens of ways, and code for them all is too long to review.
Each module here finds the layouts of a reader's specimens by probing the operator itself, and keeps
them only if they read every specimen as it does. A text in no layout is not read at all.

The regexes do not look around, so that every engine can run them.
"""

import re


def escaped(text: str) -> str:
    return re.sub(r"[\\.^$*+?()\[\]{}|]", r"\\\g<0>", text)


def one_of(characters: str) -> str:
    members = "".join(sorted(set(characters), key=lambda c: (c == "-", c)))
    if len(members) == 1:
        return escaped(members)
    return "[{}]".format(re.sub(r"[\\^\[\]]", r"\\\g<0>", members))


def any_of(regexes: list[str]) -> str:
    options = sorted(set(regexes) - {""})
    if len(options) <= 1 and len(set(regexes)) == 1:
        return "".join(options)
    return f"(?:{'|'.join(options)})" + "?" * ("" in regexes)

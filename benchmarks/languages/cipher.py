import itertools


def _moved(letter: str, steps: int) -> str:
    return chr(97 + (ord(letter) - 97 + steps) % 26) if "a" <= letter <= "z" else letter


def caesar(word: str, key: int) -> str:
    return "".join(_moved(letter, key) for letter in word)


def atbash(word: str) -> str:
    return "".join(chr(219 - ord(c)) if "a" <= c <= "z" else c for c in word)


def rolled(word: str, steps: int) -> str:
    return word[steps:] + word[:steps]


def fenced(word: str) -> str:
    return word[::2] + word[1::2]


def without_vowels(word: str) -> str:
    return "".join(letter for letter in word if letter not in "aeiou")


def vigenere(word: str, key: str) -> str:
    pairs = zip(word, itertools.cycle(key), strict=False)
    return "".join(_moved(letter, ord(shift) - 97) for letter, shift in pairs)


def dashed(left: str, right: str) -> str:
    return f"{left}-{right}"

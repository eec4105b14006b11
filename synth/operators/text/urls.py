"""The parts of a URL or an e-mail address. Each fails where there is no host with a dot in it."""

from synth.operators.declaration import operator
from synth.operators.text.patterns import compiled

_LABEL = r"""[^\s./:?#@,;<>()\[\]"']+"""
URL = (
    r"^\s*(?:(?:[A-Za-z][A-Za-z0-9+.-]*:)?//)?(?:[^\s/?#@]*@)?"
    rf"((?:{_LABEL}[.])+[A-Za-z]{{2,}})(?::[0-9]+)?(/[^\s?#]*)?(?:[?#]\S*)?\s*$"
)
WWW = "^www[0-9]?[.]"


@operator()
def url_host(text: str) -> str | None:
    """The host, without the scheme, the user or the port."""
    found = compiled(URL).match(text)
    return found[1] if found else None


@operator()
def url_site(text: str) -> str | None:
    """The host in lower case, without a leading `www.`"""
    host = url_host(text)
    return host and compiled(WWW).sub("", host.lower())


@operator()
def url_path(text: str) -> str | None:
    """The path, without the query or the fragment. It may be empty."""
    found = compiled(URL).match(text)
    return (found[2] or "") if found else None

"""Hides e-mail addresses and phone numbers without moving any other character."""

import re

# Private-use characters stand in for what is hidden, one for one, so that offsets still hold.
_EMAIL_MARK, _NUMBER_MARK = "\ue000", "\ue001"

_AT = r"[@＠]|[\[({]at[\])}]"
_DOT = r"\s?[\[({]dot[\])}]\s?|\sdot\s"
_ENDING = r"(?:com|net|org|edu|gov|io|co|uk|de|fr|ca|au)\b"
_MAY_HOLD_EMAIL = re.compile(f"{_AT}|{_DOT}", re.IGNORECASE)
_EMAIL = re.compile(
    rf"""[\w.+%'-]{{1,64}} (?:(?:{_DOT})[\w-]{{1,64}}){{0,3}} (?:
        (?:{_AT}) [\w-]+ (?:\.[\w-]+)+
      | \s? (?:{_AT}) \s? [\w-]+ (?:(?:\s?\.\s?|{_DOT}) {_ENDING})+  # spaced out
      | \s at \s [\w-]+ (?:(?:{_DOT}) {_ENDING})+                    # spelled out
      | @ [^\W\d_][\w-]+                                             # ending left off
    )""",
    re.IGNORECASE | re.VERBOSE,
)
_NUMBER = re.compile(r"[$€£+]?\(?\d(?:[\s./()\u2010-\u2015-]{0,3}\d){6,}")
_DATE = r"(?:\d{4}[-./]\d\d?[-./]\d\d?|\d\d?[-./]\d\d?[-./](?:19|20)?\d\d)"
_YEAR = r"(?:19|20)\d\d"
_NOT_A_PHONE = re.compile(
    rf"""[$€£][\d.]+(?:\s?-\s?[\d.]+)?
    | \(? {_DATE} (?:\s?-\s?{_DATE} | \W{{1,3}}\d\d?)?
    | \(? (?:{_YEAR} | \d\d?-\d\d?) \W{{1,3}} {_YEAR}
    """,
    re.VERBOSE,
)


def blank_out(text: str) -> str:
    """A text of the same length, with a mark on each character of an address or a number.

    Any run of seven or more digits that is not a date or a price counts as a phone number, since
    national formats cannot be told from order and account numbers.
    """
    if _MAY_HOLD_EMAIL.search(text):
        text = _EMAIL.sub(lambda found: _EMAIL_MARK * len(found[0]), text)
    return _NUMBER.sub(
        lambda found: (
            found[0] if _NOT_A_PHONE.fullmatch(found[0]) else _NUMBER_MARK * len(found[0])
        ),
        text,
    )


def name_blanks(blanked: str) -> str:
    """Put `[e-mail]` or `[number]` for each run of the marks that `blank_out` left."""
    if blanked.isascii():
        return blanked
    return re.sub(f"{_NUMBER_MARK}+", "[number]", re.sub(f"{_EMAIL_MARK}+", "[e-mail]", blanked))


def mask(text: str) -> str:
    """`text` with `[e-mail]` and `[number]` in place of addresses and phone numbers."""
    return name_blanks(blank_out(text))

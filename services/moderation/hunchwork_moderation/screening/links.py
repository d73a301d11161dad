"""Links, which give away a question's author but are welcome in an example's evidence."""

import re

TOP_LEVEL_DOMAIN = r"(?:com|org|net|edu|gov|io|info|co\.uk)\b"
LINK = re.compile(
    rf"""
      \bhttps?://|\bwww\.\w
    | \w(?:\.|\ dot\ |\ ?[(\[](?:dot|\.)[)\]]\ ?){TOP_LEVEL_DOMAIN}
    | \w\.(?:me|ly|gg|be|tv|co)/\w
    """,
    re.VERBOSE | re.IGNORECASE,
)
PLAIN_WORD = re.compile(r"\b(?:[A-Z]?[a-z]+|[A-Z]+)\b")


def with_links_as_words(text: str) -> str:
    """Of each link only the words stay: its ids would pass for phone numbers, or for swearing in disguise."""
    return " ".join(
        " / ".join(PLAIN_WORD.findall(piece.replace("_", "-")))
        if "/" in piece and LINK.search(piece)
        else piece
        for piece in text.split()
    )

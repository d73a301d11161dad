"""Text that has broken parsers."""

from hypothesis import strategies as st

PIECES = (
    *("", " ", "\0", "\r\n", "\ud800", "\udfff", "\u202e", "İ", "ß", "²", "٣", "½", "😀"),
    *("0", "-1", "-0", "1.5", "1,234", "1e308", "-1e308", "1e999", "1e-999", "1e-320", "nan", "inf", "0x1f"),
    *("9" * 30, "9" * 5_000, "9**9**9", "x" * 3_000, "(" * 95, "-" * 190, "[" * 2_000),
    *(
        "{0}",
        "{x.__class__}",
        "%s",
        "%(x)s",
        "%",
        "{{7*7}}",
        '"><script>',
        "../..",
        "//elsewhere.test",
        "|",
        ".",
    ),
    *("0001-01-01", "9999-12-31", "9999-12-31T23:59", "0001-01-01T00:00", "true", "null", "owner"),
)


def hostile_text(*own_pieces):
    return st.lists(
        st.sampled_from(PIECES) | st.sampled_from(own_pieces) | st.text(max_size=3), max_size=6
    ).map("".join)

"""Names come from a user's spec. In an exported file they stay inside comments."""

from puzzlec.compiler.errors import printable

_LONGEST = 500  # some readers have a buffer of fixed size


def comment(marker: str, text: str) -> str:
    return f"{marker} {printable(' '.join(text.split()))[:_LONGEST]}"

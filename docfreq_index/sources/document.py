"""What every source gives."""

import msgspec


class Document(msgspec.Struct, frozen=True, gc=False):
    """One document. Several text fields are joined in `text`; the title is never filtered."""

    id: str
    text: str
    title: str = ""

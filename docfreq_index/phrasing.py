"""Numbers and excerpts as people read them, the same in the terminal and in the report."""


def percent(part: float) -> str:
    """To one decimal, but never rounded to none or to all."""
    if 0 < part < 0.0005:
        return "<0.1%"
    return ">99.9%" if 0.9995 <= part < 1 else f"{part:.1%}"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def one_line(text: str, width: int) -> str:
    """The start of a text, with / between its lines, and ended at a space if one is near."""
    line = " / ".join(" ".join(each.split()) for each in text.splitlines() if each.strip())
    if len(line) <= width:
        return line
    space = line.rfind(" ", width // 2, width - 1)
    return f"{line[: space if space > 0 else width - 2]} …"

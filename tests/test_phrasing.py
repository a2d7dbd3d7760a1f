from hypothesis import given
from hypothesis import strategies as st

from docfreq_index.phrasing import one_line, percent


def test_a_percentage_is_none_or_all_only_when_it_is():
    parts = (0, 0.0001, 0.1234, 0.9999, 1)
    assert list(map(percent, parts)) == ["0.0%", "<0.1%", "12.3%", ">99.9%", "100.0%"]


@given(st.text("ab東 \n", max_size=200), st.integers(10, 100))
def test_a_line_is_the_start_of_the_text_and_fits(text, width):
    line = one_line(text, width)
    whole = " / ".join(filter(None, (" ".join(each.split()) for each in text.split("\n"))))
    assert min(len(whole), width // 2) <= len(line) <= width
    assert whole.startswith(line.removesuffix(" …"))

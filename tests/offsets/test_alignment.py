import pytest

from offkey.offsets.alignment import text_difference


def test_equal_texts_give_no_problem():
    assert text_difference("a b", "a b", "run.tml", "doc", "") == []


@pytest.mark.parametrize(
    ("run", "line", "words"),
    [
        ("One.\nShe  left", 6, "offset 9, after “One. She”: the key has “l” and the run has a space."),
        ("One.\nShe\xa0left", 6, "the key has a space and the run has U+00A0."),
        ("One.", 5, "the key has a line break and the run has the end of the text."),
        ("Ône.", 5, "offset 0: the key has “O” and the run has “Ô” (U+00D4)."),
    ],
)
def test_the_first_difference_is_named(run, line, words):
    (problem,) = text_difference("One.\nShe left", run, "run.tml", "doc", "Mend it.", first_line=5)
    assert (problem.file, problem.line, problem.document) == ("run.tml", line, "doc")
    assert f"{words} Mend it." in problem.message

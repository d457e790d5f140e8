from offkey import evaluate


def test_the_library_tells_of_wrong_offsets():
    (problem,) = evaluate([("a", 0, 3, "X")], [("a", 5, 3, "X")]).problems
    assert "reversed" in problem.message

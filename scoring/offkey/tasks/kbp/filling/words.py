"""The campaign's codes, in words."""

CODES = {
    "C": "correct, and not in the reference knowledge base",
    "R": "correct, but redundant with the reference knowledge base: it counts officially, and not in the diagnostic",
    "r": "redundant with an earlier response of this run, which gives the same answer: it counts as wrong",
    "X": "inexact, with too much or too little in the filler: it counts as wrong",
    "W": "wrong",
    "I": "ignored by the assessor, because its justification is too long: it counts as wrong",
    "M": "the run says NIL, but there is a filler that the reference knowledge base lacks",
    "m": "the run says NIL, but there is a filler, which the reference knowledge base has",
    "c": "the run says NIL, and no filler is known: right, but it earns nothing",
}
OFFSET_VERDICTS = {
    "C": "correct",
    "W": "wrong",
    "X": "inexact",
    "I": "ignored",
    "L": "too long",
    "S": "too short",
    "0": "not given",
}

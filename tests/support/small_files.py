"""A small model-written file in each format that offkey reads and does not create."""

import json

HIPE_HEADER = "TOKEN\tNE-COARSE-LIT\tNE-COARSE-METO\tNEL-LIT\tMISC\n"


def conllu(*words):
    """Each word is its id, its form and its last column; an empty node also has its column 9."""
    rows = (
        "\t".join([number, form, *"______", *(rest if rest[1:] else ["_", *rest])]) for number, form, *rest in words
    )
    return "# newdoc id = d\n# global.Entity = eid-etype-head-other\n" + "\n".join(rows) + "\n\n"


DYGIE = {
    "doc_key": "d",
    "sentences": [["CRFs", "aid", "tagging", "."], ["They", "beat", "plain", "rules"]],
    "ner": [[[0, 0, "Method"], [2, 2, "Task"]], [[4, 4, "Generic"], [6, 7, "Method"]]],
    "relations": [[[0, 0, 2, 2, "USED-FOR"]], [[4, 4, 6, 7, "COMPARE"]]],
    "clusters": [[[0, 0], [4, 4]]],
}
SMALL = {
    "dygie": json.dumps(DYGIE) + "\n",
    "corefud": conllu(("1", "Her", "Entity=(e1-animal-2(e2-person-1)"), ("2", "dog", "Entity=e1)"), ("3", "ran", "_")),
    "drugprot": "1\tINHIBITOR\tArg1:T1\tArg2:T2\n1\tINHIBITOR\tArg1:T1\tArg2:T3\n",
    "tags": "B-PER O B-LOC I-LOC\nO O O\n",
    "hipe": HIPE_HEADER
    + "# hipe2022:document_id = d\nZoë\tB-pers\tO\tNIL\t_\nsaw\tO\tO\t_\t_\nOslo\tB-loc\tO\tQ585\t_\n",
    "conll-u": "# sent_id = a\n# text = Zoë saw Oslo.\n"
    "1\tZoë\tB-PER\t-\t-\n2\tsaw\tO\t-\t-\n3\tOslo\tB-LOC\t-\t-\n4\t.\tO\t-\t-\n\n",
    "relation-table": "doc_id\trelation\thead_start\thead_end\ttail_start\ttail_end\n"
    "d\tOwns\t0\t3\t8\t12\nd\tSaw\t0\t3\t8\t12\n",
}
ENTITIES = "1\tT1\tCHEMICAL\t0\t7\tAspirin\n1\tT2\tGENE\t15\t19\tCOX1\n1\tT3\tGENE-Y\t24\t28\tCOX2\n"


def small_file(folder, name, content=None, stem="key"):
    if name == "drugprot":
        (folder / "entities.tsv").write_text(ENTITIES, "utf-8")
    path = folder / f"{stem}.{'jsonl' if name == 'dygie' else 'tsv'}"
    path.write_text(content or SMALL[name], "utf-8")
    return path


def random_chains(rng):
    """Sets of tokens, of twelve."""
    chains = [set() for _ in range(rng.randint(1, 4))]
    for token in rng.sample(range(12), rng.randint(3, 10)):
        rng.choice(chains).add(token)
    return list(filter(None, chains))


def chains_file(path, chains):
    """In CoNLL-2012, with a mention for each token."""
    cells = {token: f"({number})" for number, chain in enumerate(chains) for token in chain}
    rows = "".join(f"d\t0\t{token}\tw{token}\t{cells.get(token, '-')}\n" for token in range(12))
    path.write_text(f"#begin document (d); part 000\n{rows}#end document\n")
    return path

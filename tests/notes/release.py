"""A tiny invented release in RF2."""

SYNONYM, FULL_NAME, IS_A = "900000000000013009", "900000000000003001", "116680003"
DIABETES = "73211009"


def _write(path, rows):
    path.parent.mkdir(parents=True, exist_ok=True)
    lines = ["\t".join(map(str, row)) + "\r\n" for row in [["heading"] * len(rows[0]), *rows]]
    path.write_text("".join(lines), newline="")


def write_release(folder):
    terminology = folder / "Snapshot" / "Terminology"
    concepts = {DIABETES: 1, "9001": 1, "9002": 1, "9003": 0, "9004": 1}
    _write(
        terminology / "sct2_Concept_Snapshot_INT_20200131.txt",
        [(concept, 20200131, active, 1, 1) for concept, active in concepts.items()],
    )
    descriptions = [
        (DIABETES, SYNONYM, "Sugar sickness"),
        (DIABETES, SYNONYM, "Withdrawn wording"),
        ("9001", SYNONYM, '"Fizzy" syndrome'),
        ("9001", SYNONYM, "ALL"),
        ("9001", FULL_NAME, "Fizzy disorder"),
        ("9002", SYNONYM, "Deep fizz"),
        ("9003", SYNONYM, "Retired malady"),
        ("9004", SYNONYM, "Unlinked malady"),
    ]
    rows = [
        (number, 20200131, 1, 1, concept, "en", kind, term, 1)
        for number, (concept, kind, term) in enumerate(descriptions)
    ]
    _write(terminology / "sct2_Description_Snapshot-en_INT_20200131.txt", rows)
    _write(
        folder / "Extension" / "sct2_Description_Snapshot-en_XX_20210131.txt",
        [(1, 20210131, 0, *rows[1][3:])],
    )
    _write(folder / "Full" / "sct2_Description_Full-en_INT.txt", [(1, 20220131, *rows[1][2:])])
    links = [
        ("9001", DIABETES, IS_A, 1),
        ("9002", "9001", IS_A, 1),
        ("9003", DIABETES, IS_A, 1),
        ("9004", DIABETES, IS_A, 0),
        ("9004", DIABETES, "42752001", 1),
    ]
    _write(
        terminology / "sct2_Relationship_Snapshot_INT_20200131.txt",
        [
            (number, 20200131, active, 1, child, parent, 0, kind, 1, 1)
            for number, (child, parent, kind, active) in enumerate(links)
        ],
    )
    return folder

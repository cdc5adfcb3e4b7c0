"""Stool tests and the events that they should give, in order of collection."""

HOSPITAL, COMMUNITY, FACILITY = "hospital", "community", "community_facility_associated"
ONE = [(HOSPITAL, "incident")]


def day(number):
    """Noon of a day, the first being 1."""
    return 24 * number - 12


def on_days(*days):
    def record(patient):
        for number in days:
            patient.stool(day(number))

    return record


def episodes(*names):
    return [(HOSPITAL, name) for name in names]


# Each patient is admitted at 23:00 on day 1 and stays 100 days.
CDI_CASES = {
    "day 3": (lambda p: p.stool(71.9), [(COMMUNITY, "incident")]),
    "day 4, within 72 h": (lambda p: p.stool(72), ONE),
    "emergency department": (lambda p: p.stool(5), [(COMMUNITY, "incident")]),
    "28 days after discharge": (
        lambda p: p.admit(day(-30), day(-26)).stool(day(2)),
        [(FACILITY, "incident")],
    ),
    "29 days after discharge": (
        lambda p: p.admit(day(-30), day(-27)).stool(day(2)),
        [(COMMUNITY, "incident")],
    ),
    "at home": (on_days(110), [(FACILITY, "incident")]),
    "days 14 and 15": (on_days(5, 18, 32), episodes("incident", "duplicate", "recurrent")),
    "day 56": (on_days(5, 60), episodes("incident", "recurrent")),
    "day 57, despite a duplicate": (
        on_days(5, 15, 61),
        episodes("incident", "duplicate", "incident"),
    ),
    "chain of duplicates": (on_days(5, 15, 25), episodes("incident", "duplicate", "duplicate")),
    "antigen alone": (lambda p: p.stool(100, "cdiff_antigen"), []),
    "cancelled": (lambda p: p.stool(100, result="cancelled"), []),
    "cancelled in the organism column": (lambda p: p.stool(100, organism="CANCELLED"), []),
    "pending": (lambda p: p.stool(100, result=None), []),
    "last test negative": (
        lambda p: p.stool(100, released=102).stool(100, "cdiff_toxin", "negative", 105),
        [],
    ),
    "last test positive": (
        lambda p: p.stool(100, released=105).stool(100, "cdiff_toxin", "negative", 102),
        ONE,
    ),
    "last test cancelled": (
        lambda p: p.stool(100, released=102).stool(100, "cdiff_toxin", "cancelled", 105),
        ONE,
    ),
    "tests in no order": (lambda p: p.stool(100).stool(100, "cdiff_toxin", "negative"), ONE),
    "toxigenic culture": (
        lambda p: p.stool(100, "culture", organism="Toxigenic C. difficile"),
        ONE,
    ),
    "harmless culture": (
        lambda p: p.stool(100, "culture", organism="Non-toxigenic C. difficile"),
        [],
    ),
}

"""ICU patients and what each should give: the onset and when it is known, or None.

Each is in the ICU from hour 0 to hour 400.
"""

ICU_CASES = {
    "drug at 08:00, culture at 20:00": (lambda p: p.order("Zosyn", 80).culture(92), (80, 80)),
    "culture first": (lambda p: p.order("Zosyn", 80).culture(70).culture(75), (70, 80)),
    "pending culture": (lambda p: p.order("Zosyn", 80).culture(70, None), (70, 80)),
    "cancelled culture": (lambda p: p.order("Zosyn", 80).culture(70, "cancelled"), (80, 80)),
    "urine culture": (lambda p: p.order("Zosyn", 80).culture(70, specimen="urine"), (80, 80)),
    "culture alone": (lambda p: p.culture(70, "positive"), None),
    "culture 72 h before": (lambda p: p.order("Zosyn", 172).culture(100), (100, 172)),
    "culture 73 h before": (lambda p: p.order("Zosyn", 173).culture(100), (173, 173)),
    "equal times": (lambda p: p.order("Cipro", 1).order("Zosyn", 80).culture(80), (80, 80)),
    "culture 24 h after": (
        lambda p: p.order("Cipro", 1).order("Zosyn", 80).culture(104),
        (80, 104),
    ),
    "culture 25 h after": (lambda p: p.order("Cipro", 1).order("Zosyn", 80).culture(105), None),
    "culture pairs once": (lambda p: p.order("Cipro", 40).order("Zosyn", 80).culture(60), None),
    "overlapping orders": (lambda p: p.order("Zosyn", 1, 90).order("Zosyn", 80).culture(79), None),
    "back to back": (lambda p: p.order("Zosyn", 1, 80).order("Tazocin", 80).culture(79), None),
    "short order inside a long one": (
        lambda p: p.order("Zosyn", 1, 200).order("Zosyn", 2, 3).order("Zosyn", 100),
        None,
    ),
    "48 h free": (lambda p: p.order("Zosyn", 1, 32).order("Zosyn", 80), (80, 80)),
    "47 h free": (lambda p: p.order("Cipro", 1, 33).order("Zosyn", 80), None),
    "stops before it starts": (lambda p: p.order("Zosyn", 80, 70), None),
    "single dose": (lambda p: p.order("Gentamicin", 80, 80), (80, 80)),
    "at 48 h": (lambda p: p.order("Zosyn", 48), None),
    "dated back to 48 h": (lambda p: p.order("Zosyn", 60).culture(48), None),
    "at exit": (lambda p: p.order("Zosyn", 400), (400, 400)),
    "treated after exit": (lambda p: p.order("Zosyn", 410).culture(390), (390, 410)),
    "after exit": (lambda p: p.order("Zosyn", 401), None),
    "date alone": (lambda p: p.order("Zosyn", "2020-03-04"), (72, 96)),
    "date alone, not all later": (lambda p: p.order("Zosyn", "2020-03-03"), None),
    "prophylaxis": (lambda p: p.order("Erythromycin", 80).culture(80), None),
    "prophylaxis hides nothing": (lambda p: p.order("Cefazolin", 1).order("Zosyn", 80), (80, 80)),
    "oral then intravenous": (
        lambda p: p.order("Vancomycin", 60, route="PO").order("Vancomycin", 80),
        (80, 80),
    ),
    "unclosed order of an earlier admission": (
        lambda p: p.admit(-500, -300, {"Ward": -500}).order("Zosyn", -400).order("Zosyn", 80),
        (80, 80),
    ),
    "rejected, so the next counts": (
        lambda p: p.order("Zosyn", 80, 90).order("Cipro", 200).review(80, "reject", 300),
        (200, 200),
    ),
    "rejected by date": (lambda p: p.order("Zosyn", 80).review("2020-03-04", "reject"), None),
    "rejected to the minute": (lambda p: p.order("Zosyn", 80.01).review(80, "reject"), None),
    "rejected, then confirmed": (
        lambda p: p.order("Zosyn", 80).review(80, "reject", 100).review(80, "confirm", 120),
        (80, 80),
    ),
    "confirmed against the rule": (
        lambda p: p.order("Zosyn", 30).review(30, "confirm", 99),
        (30, 99),
    ),
    "added": (lambda p: p.order("Zosyn", 80).review(60, "add", 150), (60, 150)),
    "added, then rejected": (lambda p: p.review(60, "add", 150).review(60, "reject", 160), None),
    "added after exit": (lambda p: p.review(450, "add"), None),
    "ruling on nothing": (lambda p: p.order("Zosyn", 80).review(70, "confirm"), (80, 80)),
}

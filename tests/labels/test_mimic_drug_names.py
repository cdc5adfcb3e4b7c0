"""The dictionary against two real formularies, whose antimicrobials are found by name stems."""

import pandas as pd

from tests.labels.records import Records
from tests.shared_data import shared_data
from tests.sites import dbt, make_site, query

STEMS = (
    r"cillin|\bce(?:f|ph)|penem|onam\b|m[iy]cin|kacin|oxacin|cycline|zolid|conazole|nidazole|fungin"
    r"|vir\b|vudine|sulfameth|trimethoprim|furantoin|rifamp|unasyn|ambisome|amphotericin|dapsone"
    r"|isoniazid|ethambutol|pyrazinamide|atovaquone|mectin"
)
INJECTED = ["IV", "IM", "IJ", "PB", "IV DRIP", "IV BOLUS"]
SWALLOWED = ["PO", "PO/NG", "NG", "OG", "ORAL", "J TUBE"]


def test_systemic_antimicrobial_orders_of_both_demos_are_recognised(tmp_path):
    files = {
        "III": shared_data("mimic-iii-demo") / "PRESCRIPTIONS.csv.gz",
        "IV": shared_data("mimic-iv-demo") / "hosp" / "prescriptions.csv.gz",
    }
    records, expected = Records(), {}
    for demo, file in files.items():
        orders = pd.read_csv(file, usecols=["drug", "route"]).dropna()
        name, route = orders["drug"].str.lower(), orders["route"]
        is_absorbed = route.isin(SWALLOWED) & ~name.str.contains("vancomycin|neomycin")
        orders = orders[name.str.contains(STEMS) & (route.isin(INJECTED) | is_absorbed)]
        expected[demo] = len(orders)
        records.patient(demo).admit()
        for minute, order in enumerate(orders.itertuples()):
            records.order(order.drug, minute / 60, route=order.route)
    site = make_site(tmp_path / "site", records.write(tmp_path / "data"))
    dbt(site, "run", "--select", "+int_drug_orders")
    found = query(site, "from intermediate.int_drug_orders where is_systemic and is_antimicrobial")
    recognised = found.groupby("patient_id")["started_at"].nunique()
    print(recognised.to_dict(), "of", expected)
    for demo, count in expected.items():
        assert count > 400
        assert recognised[demo] >= 0.99 * count

import pandas as pd
import pytest

from tests.labels.drug_cases import DRUG_CASES
from tests.labels.records import Records
from tests.sites import dbt, make_site, query, write_tables
from wardcast.paths import DBT_PROJECT


@pytest.fixture(scope="module")
def orders(cases_site):
    return query(
        cases_site,
        """
        select *, case
            when is_cdi_treatment and not is_systemic then 'cdi'
            when not is_systemic then 'local'
            when is_prophylaxis then 'prophylaxis'
            when is_treatment then 'treatment'
            when is_proton_pump_inhibitor or is_h2_antagonist then 'acid'
        end as use
        from intermediate.int_drug_orders where patient_id like 'drug %'
        """,
    )


def dictionary(name):
    return pd.read_csv(DBT_PROJECT / "dictionaries" / f"{name}.csv", keep_default_na=False)


@pytest.mark.parametrize(("number", "order"), list(enumerate(DRUG_CASES)), ids=str)
def test_order_is_read_as_a_pharmacist_would(orders, number, order):
    ingredients, use = DRUG_CASES[order]
    found = orders[orders["patient_id"] == f"drug {number}"]
    assert " ".join(sorted(found["ingredient"])) == ingredients
    assert (found["use"] == use).all()


def test_classes_give_the_flags(orders):
    flags = orders.groupby("ingredient")[["is_antibiotic", "is_high_risk"]].all()
    assert flags.loc["ceftriaxone"].tolist() == [True, True]
    assert flags.loc["linezolid"].tolist() == [True, False]
    assert flags.loc["fluconazole"].tolist() == [False, False]


def test_unknown_names_and_routes_are_listed(cases_site):
    names = query(cases_site, "from intermediate.int_drug_names where ingredient is null")
    routes = query(cases_site, "from intermediate.int_drug_routes where route_kind is null")
    unknown = {drug for (drug, _), (ingredients, _) in DRUG_CASES.items() if not ingredients}
    assert set(names["drug"]) == unknown - {"Heparin"}
    assert set(routes["route"]) - {"any"} == {"some new route"}


def test_what_could_be_read_either_way_is_a_finding(cases_site):
    found = query(cases_site, "from intermediate.int_findings where finding like '% taken as %'")
    assert dict(zip(found["unmapped_name"], found["finding"], strict=True)) == {
        "Vancomycin (check trough)": "order or blood level, taken as an order",
        "Vancomycin (trough 15-20) 1 g": "order or blood level, taken as an order",
        "Amikacin, draw a peak": "order or blood level, taken as not systemic",
        "Vancomycin Antibiotic Lock": "local and systemic route, taken as local",
    }


def test_dictionaries_name_only_known_ingredients():
    known = set(dictionary("drugs")["ingredient"])
    assert set(dictionary("drug_names")["ingredient"]) <= known
    assert set(dictionary("prophylaxis")["ingredient"]) <= known
    assert set(dictionary("drug_combinations").to_numpy().ravel()) <= known
    assert not set(dictionary("drug_names")["name"]) & known


def test_a_dictionary_row_that_could_never_match_stops_the_run(tmp_path):
    site = make_site(tmp_path / "site", Records().patient("a").admit().write(tmp_path / "data"))
    write_tables(
        site.folder / "dictionaries", prophylaxis="ingredient,route\nAncef,IV\ncefuroxime,vein"
    )
    printed = dbt(site, "run", "--select", "+int_drug_orders", succeeds=False)
    assert 'prophylaxis.csv has "Ancef" under ingredient: write an ingredient' in printed
    assert 'prophylaxis.csv has "vein" under route' in printed

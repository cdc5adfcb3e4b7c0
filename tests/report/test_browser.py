import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.sites import query

MARKUP = "<b>East</b> <a href='ward.html'>&amp;</a> \"</script><img src=bed.png>"
ROWS = "#worklist tbody tr:not([hidden])"


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("chromium is not on PATH; on Debian, `apt-get install chromium`")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def page(browser):
    """A reader in another time zone. Any complaint, or request for more than a file, fails."""
    page = browser.new_page(timezone_id="Pacific/Auckland", offline=True)
    page.set_default_timeout(120_000)
    faults = []
    page.on("console", lambda message: message.type == "error" and faults.append(message.text))
    page.on("pageerror", faults.append)
    page.on("requestfailed", faults.append)
    page.on("request", lambda sent: sent.url.startswith(("file:", "data:")) or faults.append(sent))
    yield page
    page.close()
    assert faults == []


def traces(plot):
    return {trace["name"]: trace for trace in plot.evaluate("element => element.data")}


def test_filter_by_unit_order_by_risk_and_open_a_patient(page, trained_site):
    patients = query(trained_site, "from marts.worklist order by icu_risk desc", published=True)
    first = patients.iloc[0]
    page.goto((trained_site.published / "index.html").as_uri())
    assert page.locator(ROWS).count() == len(patients)
    page.check("#alerts-only")
    assert page.locator(ROWS).count() == patients["has_alert"].sum()
    page.uncheck("#alerts-only")

    page.select_option("#unit", label=first["unit"])
    page.select_option("#order", "icu")
    on_unit = patients[patients["unit"] == first["unit"]]
    shown = page.locator(f"{ROWS} button").all_inner_texts()
    scored = on_unit.dropna(subset="icu_risk")["patient_id"].tolist()
    assert sorted(shown) == sorted(on_unit["patient_id"]) and len(shown) < len(patients)
    assert shown[: len(scored)] == scored

    page.get_by_role("button", name=first["patient_id"]).click()
    expect(page.locator("#patient-name")).to_have_text(first["patient_id"])
    plot = page.locator("#patient figure[data-task=icu] .plot")
    risk = traces(plot)["Risk"]
    assert risk["x"][0] == f"{first['icu_scored_at']:%Y-%m-%dT%H:%M}"
    assert risk["y"][0] == pytest.approx(first["icu_risk"], abs=1e-5)
    for task in ("icu", "cdi"):
        chart = page.locator(f"#patient figure[data-task={task}] .plot")
        in_force = first[[f"{task}_threshold"]].dropna().tolist()
        assert chart.evaluate("e => (e.layout.shapes ?? []).map(s => s.y0)") == pytest.approx(
            in_force
        )

    vitals = page.locator("#vitals .plot")
    stay = f"icu_stay_id = '{first['icu_stay_id']}'"
    salient = query(
        trained_site,
        f"from marts.icu_salient_intervals where {stay} order by landmark_at desc",
        published=True,
    ).iloc[0]
    assert vitals.evaluate("e => [e.layout.shapes[0].x0, e.layout.shapes[0].x1]") == [
        f"{salient[end]:%Y-%m-%dT%H:%M}" for end in ("salient_start_at", "salient_end_at")
    ]
    temperature = query(
        trained_site,
        "from features.concept_values where concept = 'temperature' "
        f"and patient_id = '{first['patient_id']}' order by observed_at desc",
        published=True,
    ).iloc[0]
    drawn = traces(vitals)["Temperature, °C"]
    assert drawn["x"][0] == f"{temperature['observed_at']:%Y-%m-%dT%H:%M}"
    assert drawn["y"][0] == pytest.approx(temperature["value"], abs=0.051)


def test_every_page_in_the_menu_draws_its_charts_and_leads_back(page, trained_site):
    page.goto((trained_site.published / "index.html").as_uri())
    charts = 0
    for tab in page.locator("header nav a").all_inner_texts()[1:]:
        with page.expect_navigation():
            page.get_by_role("link", name=tab, exact=True).first.click()
        drawn = page.locator("[data-figure]:has(.main-svg)").count()
        assert drawn == page.locator("[data-figure]").count()
        charts += drawn
    assert charts > 30
    page.get_by_role("link", name="Worklist").click()
    page.wait_for_selector("#worklist")


def test_markup_in_the_data_shows_as_text_and_old_data_is_flagged(page, report_after):
    text = "'" + MARKUP.replace("'", "''") + "'"
    folder = report_after(
        f"""
        update marts.site set is_simulated = false;
        update marts.worklist set unit = {text}, bed = {text}, cdi_reasons = {text};
        update marts.infection_rates set unit = {text} where unit = (
            select min(unit) from marts.infection_rates
        );
        insert into marts.data_quality by name
        select 'medications' as source_table, 'unmapped drug: ' || {text} as finding,
            1000000 as row_count, 'note' as status, {text} as unmapped_name;
        """
    )
    injected = "img, a[href='ward.html'], svg a, td :text-is('East')"
    page.goto((folder / "index.html").as_uri())
    expect(page.locator("#age")).to_be_visible()
    page.select_option("#unit", label=MARKUP)
    page.locator(f"{ROWS}:has(.reasons[data-task=cdi])").first.click()
    assert MARKUP in page.locator("#patient-place").inner_text()
    assert MARKUP in page.locator("#patient figure[data-task=cdi] .now").inner_text()
    assert page.locator(injected).count() == 0

    page.goto((folder / "evidence/rates.html").as_uri())
    assert MARKUP in page.locator(".ytick text").all_text_contents()
    assert page.locator(injected).count() == 0

    page.goto((folder / "evidence/data-quality.html").as_uri())
    assert MARKUP in page.locator("td").all_inner_texts()
    assert page.locator(injected).count() == 0

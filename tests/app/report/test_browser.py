import os
import shutil
from datetime import date, timedelta

import pytest
from selenium import webdriver
from selenium.webdriver.support.select import Select

from zero_shot_absa.frames import summarize
from zero_shot_absa.report import write_report

MARKUP = "</script><b>{{7*7}}</b>&amp;<img src=x>"
FLAGS = (
    "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking "
    "--disable-component-update --disable-sync --window-size=1240,900"
)


@pytest.fixture(scope="module")
def browser():
    chromium, driver = shutil.which("chromium"), shutil.which("chromedriver")
    if not (chromium and driver):
        pytest.skip("needs chromium and chromedriver on PATH")
    options = webdriver.ChromeOptions()
    options.binary_location = chromium
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    is_root = hasattr(os, "geteuid") and os.geteuid() == 0
    for flag in FLAGS.split() + ["--no-sandbox"] * is_root:
        options.add_argument(flag)
    with webdriver.Chrome(options, webdriver.ChromeService(driver)) as browser:
        yield browser


@pytest.fixture(scope="module")
def page(browser, judge, tmp_path_factory):
    """A year of reviews that turn to complaints about delivery in October, and some markup."""
    findings, rows = [], []
    for number in range(350):
        day = date(2025, 1, 1) + timedelta(number)
        if day.month >= 10:
            found, stars = ("parcel", "late", "negative", "delivery"), 1
        elif number % 10:
            found, stars = ("sound", "rich", "positive", "sound"), 5
        else:
            found, stars = (MARKUP, MARKUP, "negative", MARKUP), 2
        text = f"😀 Day {number}: the {found[0]} was {found[1]}."
        findings.append([judge(text, *found)])
        rows.append(
            {"text": text, "date": day, "stars": stars, "shop": ["Leeds", MARKUP][number % 2]}
        )
    summary = summarize(findings, rows, group_by="shop", date_column="date", rating_column="stars")
    path = tmp_path_factory.mktemp("report") / "report.html"
    write_report(summary, path)
    browser.get(path.as_uri())
    return browser


@pytest.fixture(autouse=True)
def closed_and_without_errors(page):
    yield
    page.execute_script("document.querySelector('dialog').close()")
    assert page.get_log("browser") == []


def select(page, selector):
    return page.find_elements("css selector", selector)


def texts(page, selector):
    return [each.get_attribute("textContent").strip() for each in select(page, selector)]


def click(page, element):
    page.execute_script("arguments[0].scrollIntoView({block: 'center'})", element)
    webdriver.ActionChains(page).move_to_element(element).pause(0.2).click().perform()


def test_every_chart_is_drawn_and_nothing_is_fetched(page):
    assert len(select(page, ".chart")) == 5
    assert all(select(chart, ".point") for chart in select(page, ".chart"))
    assert page.execute_script("return performance.getEntriesByType('resource')") == []


def test_a_click_on_a_bar_shows_a_labelled_sample_with_highlights(page):
    click(page, select(page, "#categories-chart .bars .point")[1])
    assert texts(page, "dialog[open] h2") == ["Complaints about delivery"]
    assert texts(page, "#evidence-count") == ["22% · 77 of 350 reviews"]
    assert texts(page, "#evidence-sample") == ["A random sample of 12."]
    assert texts(page, "#evidence-quotes .aspect") == ["parcel"] * 12
    assert texts(page, "#evidence-quotes .opinion") == ["late"] * 12


def test_a_change_opens_the_reviews_since(page):
    [change] = [each for each in select(page, "#trend .points button") if "delivery" in each.text]
    assert change.text == "Complaints about delivery: 100% of reviews since Oct 2025, up from 0%"
    click(page, change)
    months = {about.split(" · ")[1][:3] for about in texts(page, "#evidence-quotes small")}
    assert months
    assert months <= {"Oct", "Nov", "Dec"}


def test_a_point_of_the_trend_opens_its_period_and_a_partial_one_is_marked(page):
    Select(select(page, "#trend select")[0]).select_by_visible_text("Delivery")
    assert texts(page, "#trend-chart .xtick")[-1] == "Dec2025partial"
    click(page, select(page, "#trend-chart .point")[11])
    assert texts(page, "dialog[open] h2") == ["Complaints about delivery: Dec 2025"]


def test_markup_stays_text(page):
    for chart in ("categories", "groups", "ratings"):
        assert MARKUP[:20] in "".join(texts(page, f"#{chart}-chart .ytick"))
    click(page, select(page, "#top .heading")[1])
    assert all(MARKUP in quote for quote in texts(page, "blockquote:has(.aspect.opinion)"))
    assert texts(page, "dialog[open] h2") == [f"Complaints about {MARKUP}"]
    assert select(page, "img, b") == []


def test_it_fits_a_phone(page):
    phone = {"width": 360, "height": 740, "deviceScaleFactor": 1, "mobile": True}
    page.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", phone)
    page.refresh()
    width = page.execute_script("return document.documentElement.scrollWidth")
    page.execute_cdp_cmd("Emulation.clearDeviceMetricsOverride", {})
    page.refresh()
    assert width == 360

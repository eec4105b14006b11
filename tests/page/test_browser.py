"""The page from end to end: `synth open`, in headless Chromium."""

import os
import random
import shutil
import subprocess
import sys

import openpyxl
import pytest
from playwright.sync_api import expect, sync_playwright
from support import write_csv

PATIENCE_MS = 60_000
MARKUP = '<img src=x onerror="document.title=1">'


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium and not os.environ.get("CI"):
        pytest.skip("needs Chromium")
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def opened(browser):
    """Serves a file and shows it in a new tab, which has the `server`. Script errors fail."""
    servers, errors = [], []
    context = browser.new_context(permissions=["clipboard-read", "clipboard-write"])
    context.set_default_timeout(PATIENCE_MS)
    context.on("weberror", lambda event: errors.append(event.error))

    def open_(*arguments):
        command = [sys.executable, "-m", "synth", "open", "--no-browser", *map(str, arguments)]
        servers.append(subprocess.Popen(command, stdout=subprocess.PIPE, text=True))
        page = context.new_page()
        page.server = servers[-1]
        page.goto(page.server.stdout.readline())
        expect(page.locator("#cell-bar")).to_contain_text("line")
        return page

    yield open_
    context.close()
    for server in servers:
        server.kill()
        server.communicate()
    assert not errors


def cell(page, row, column=1):
    return page.locator(f'[data-row="{row}"][data-column="{column}"]')


def test_a_workbook_goes_from_its_first_example_to_a_file_and_a_formula(opened, tmp_path):
    book, path = openpyxl.Workbook(), tmp_path / "people.xlsx"
    for name in ("name", "Ada Lovelace", "Grace Hopper", "Alan Turing", "Kurt Gödel"):
        book.active.append([name])
    book.save(path)
    page = opened(path)
    page.get_by_role("button", name="Add an output").click()
    page.keyboard.type("last\n")
    expect(page.locator("#cell-bar")).to_contain_text("last, line 2")
    page.keyboard.type("Lovelace\nHopper\n")
    expect(page.locator("#sure-rows")).to_have_text("2 of 2 rows sure")

    page.keyboard.press("Control+s")
    page.get_by_role("button", name="Copy").click()
    expect(page.locator("#take-done")).to_have_text("Copied.")
    formula = page.evaluate("navigator.clipboard.readText()")
    assert formula.startswith("=")
    assert "A2" in formula
    with page.expect_download() as download:
        page.get_by_role("button", name="Download the filled file").click()
    download.value.save_as(copy := tmp_path / download.value.suggested_filename)
    assert openpyxl.load_workbook(path).active.max_column == 1
    page.get_by_role("button", name="Save over the original").click()
    page.get_by_role("button", name="Save over it").click()
    expect(page.locator("#take-done")).to_have_text("Saved people.xlsx.")
    for saved in (copy, path):
        assert list(openpyxl.load_workbook(saved).active.values)[3] == (
            "Alan Turing",
            "Turing",
            "sure",
        )


def test_the_keyboard_alone_asks_accepts_corrects_removes_and_undoes(opened, codes):
    page = opened(codes)
    page.keyboard.type("M-7\nM-12\n")
    expect(page.locator("#panel")).to_contain_text("Type line 5 next")
    page.keyboard.press("F8")
    expect(page.locator("#cell-bar")).to_contain_text('Unfamiliar: no example has "/"')
    sign = "cell => getComputedStyle(cell, '::before').content"
    assert len({cell(page, row).evaluate(sign) for row in (0, 2, 3)}) == 3
    page.keyboard.press("Space")
    expect(cell(page, 3)).to_contain_class("typed")
    page.keyboard.press("Delete")
    expect(cell(page, 3)).to_contain_class("unfamiliar")
    page.keyboard.press("Control+z")
    expect(cell(page, 3)).to_contain_class("typed")
    page.keyboard.press("Control+z")
    expect(cell(page, 3)).to_contain_class("unfamiliar")
    page.get_by_role("button", name='no example has "/"').click()
    expect(page.locator("#body .row")).to_have_count(1)
    expect(page.locator("#cell-bar")).to_contain_text("line 5")
    page.keyboard.type("none\n")
    expect(page.locator("#body .row")).to_have_count(6)
    expect(cell(page, 3)).to_have_text("none")


def test_an_example_can_be_removed_before_its_row_has_come_back(opened, codes):
    page, held = opened(codes), []
    page.route("**/rows?*", lambda route: held.append(route))
    with page.expect_response("**/do/cells"):
        page.keyboard.type("M-7\n")
    page.wait_for_function("() => sessionStorage.outbox === '[]'")
    page.keyboard.press("ArrowUp")
    expect(cell(page, 0)).to_contain_class("typed")
    with page.expect_request("**/do/cells") as removal:
        page.keyboard.press("Delete")
    assert removal.value.post_data_json["cells"][0]["output"] is None


def test_nothing_typed_is_lost_to_a_reload_a_second_tab_or_a_killed_server(opened, codes):
    page = opened(codes)
    other = page.context.new_page()
    other.goto(page.url)
    page.bring_to_front()
    page.keyboard.type("M-7\nM-1")
    expect(cell(other, 2)).to_have_text("M-40")
    page.reload()
    expect(page.locator("#editor")).to_have_value("M-1")
    page.keyboard.type("2\n")
    expect(cell(other, 1)).to_contain_class("typed")
    page.server.kill()
    page.keyboard.type("late\n")
    expect(page.locator("#notice")).to_contain_text("Not kept: “late” on line 4")
    expect(opened(codes).locator(".cell.typed")).to_have_text(["M-7", "M-12"])


def test_cells_and_names_stay_text_and_a_long_table_stays_light(opened, tmp_path):
    rows = [[MARKUP, "<b>y</b>"], *([f"{MARKUP} {n}", ""] for n in range(20_000))]
    page = opened(write_csv(tmp_path / "long.csv", rows))
    page.keyboard.type("0\n1\n")
    page.keyboard.press("Control+ArrowDown")
    expect(cell(page, 19_999)).to_have_text("19999")
    expect(cell(page, 19_999, 0)).to_have_text(f"{MARKUP} 19999")
    expect(page.locator("#panel")).to_contain_text("next")
    assert page.locator("main img, main b").count() == 0
    assert page.locator("#body .row").count() < 60


def test_an_audit_runs_on_the_enter_key(opened, tmp_path):
    rows = [["id", "code"], ["100", "M-100"], *([str(n), ""] for n in range(101, 200))]
    page = opened(write_csv(tmp_path / "many.csv", rows))
    page.get_by_label("Error to certify").select_option("0.1")
    page.get_by_role("button", name="Start an audit").click()
    question = page.locator("#audit-question")
    expect(question).to_be_visible()
    while question.count():
        asked = page.locator(f'#audit-question[data-line="{question.get_attribute("data-line")}"]')
        page.keyboard.press("Enter")
        asked.wait_for(state="detached")
    expect(page.locator("#panel")).to_contain_text("Certified")
    expect(page.locator("#bound")).to_have_text("Error at most 9.8%")


def test_a_sheet_serves_as_a_lookup(opened, tmp_path):
    book, path = openpyxl.Workbook(), tmp_path / "orders.xlsx"
    for row in (["key", "fruit"], ["p", "fig"], ["q", "lime"], ["r"], ["s"]):
        book.active.append(row)
    fruits = book.create_sheet("Fruits")
    for row in (["key", "name"], ["s", "plum"], ["r", "date"], ["q", "lime"], ["p", "fig"]):
        fruits.append(row)
    book.save(path)
    page = opened(path)
    page.get_by_role("button", name="Add lookup").click()
    page.get_by_role("button", name="Sheet Fruits").click()
    expect(cell(page, 3)).to_have_text("plum")


def test_a_log_shows_its_formula_certificate_misses_and_plots(opened, tmp_path):
    draw = random.Random(1).randint
    pairs = [(draw(1, 50), draw(1, 50)) for _ in range(200)]
    rows = [[a, b, a * b + 7 * (n == 150)] for n, (a, b) in enumerate(pairs)]
    page = opened(write_csv(tmp_path / "log.csv", [["a", "b", "y"], *rows]), "--target", "y")
    expect(page.locator(".rule")).to_contain_text("a * b")
    expect(page.locator("#bound")).to_contain_text("Error at most")
    expect(page.get_by_role("img", name="predicted against").locator(".miss")).to_have_count(1)
    expect(page.get_by_role("img", name="length in nodes").locator(".chosen")).to_have_count(1)
    page.get_by_role("button", name="152").click()
    expect(page.locator("#cell-bar")).to_contain_text(f"The rule gives “{rows[150][2] - 7}”")

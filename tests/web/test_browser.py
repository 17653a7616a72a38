"""End-to-end tests in Chromium, against the real server and its queue worker."""

import re
import shutil
from base64 import b64decode
from datetime import datetime, timedelta
from types import SimpleNamespace
from zoneinfo import ZoneInfo

import pytest
from site_server import run_site

pytestmark = pytest.mark.browser
playwright = pytest.importorskip("playwright.sync_api")
expect = playwright.expect

TIMEOUT_MS = 45_000
PASSWORD = "a long walk by the river"
KEYS = {
    "What do plants make from light?": ["They make glucose.", "Plants produce carbohydrates."],
    "Which gas do plants give off?": ["They give off oxygen."],
}


@pytest.fixture
def site(tmp_path):
    with run_site(tmp_path / "site") as site:
        yield site


@pytest.fixture
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("Chromium is absent")
    expect.set_options(timeout=TIMEOUT_MS)
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=chromium, args=["--disable-gpu", "--disable-quic"])


def open_page(browser, **options):
    context = browser.new_context(**{"locale": "en"} | options)
    context.set_default_timeout(TIMEOUT_MS)
    context.on("dialog", lambda dialog: dialog.accept())
    return context.new_page()


def record_traffic(page):
    """Record the origins of the page's requests, its console errors, and the bodies of its responses."""
    log = SimpleNamespace(origins=set(), errors=[], bodies=[])
    protocol = page.context.new_cdp_session(page)

    def record_body(paused):
        # The browser discards a body when it leaves the page, so each response is held until it has been read.
        request = {"requestId": paused["requestId"]}
        if paused.get("responseStatusCode") not in (None, 302, 304):
            log.bodies.append(b64decode(protocol.send("Fetch.getResponseBody", request)["body"]).decode())
        protocol.send("Fetch.continueRequest", request)

    protocol.on("Fetch.requestPaused", record_body)
    protocol.send("Fetch.enable", {"patterns": [{"requestStage": "Response"}]})
    page.on("request", lambda request: log.origins.add("/".join(request.url.split("/")[:3])))
    page.on("console", lambda message: message.type == "error" and log.errors.append(message.text))
    page.on("pageerror", lambda error: log.errors.append(str(error)))
    return log


def follow_control(page, name):
    """Click the button or link `name`, and wait for the next page."""
    control = page.get_by_role("button", name=name, exact=True).or_(page.get_by_role("link", name=name, exact=True))
    with page.expect_navigation():
        control.click()


def fill_fields(page, fields):
    for label, text in fields.items():
        page.get_by_label(label, exact=True).fill(text)


def set_up_course(teacher, site):
    """Return the enrolment code and the generated password of the student."""
    teacher.goto(site.setup_link)
    fill_fields(teacher, {"Username": "berger", "Password": PASSWORD, "Password confirmation": PASSWORD})
    follow_control(teacher, "Create")
    follow_control(teacher, "Import people")
    table = "username,first name,last name\nayse,Ayşe,Yılmaz\n".encode()
    teacher.get_by_label("Table of people").set_input_files({"name": "a.csv", "mimeType": "text/csv", "buffer": table})
    follow_control(teacher, "Import")
    password = teacher.get_by_role("row", name="Ayşe Yılmaz").locator("code").inner_text()
    follow_control(teacher, "My courses")
    follow_control(teacher, "New course")
    fill_fields(teacher, {"Title": "Biology"})
    follow_control(teacher, "Create")
    return teacher.locator("code").inner_text(), password


def publish_exam(teacher, settings):
    follow_control(teacher, "New exam")
    fill_fields(teacher, {"Title": "Photosynthesis", **settings})
    follow_control(teacher, "Continue to the questions")
    for question, keys in KEYS.items():
        fill_fields(teacher, {"Question": question, "Points": "2", "Key 1": keys[0]})
        for key in keys[1:]:
            teacher.get_by_role("button", name="Add a key").click()
            teacher.keyboard.type(key)
        follow_control(teacher, "Save and add another")
    follow_control(teacher, "Overview")
    follow_control(teacher, "Publish for the students")


def sign_in(student, site, password):
    student.goto(site.address)
    fill_fields(student, {"Username": "ayse", "Password": password})
    follow_control(student, "Sign in")


def start_exam(student, site, code, password):
    sign_in(student, site, password)
    fill_fields(student, {"Enrolment code": code})
    follow_control(student, "Enrol")
    follow_control(student, "Photosynthesis")
    follow_control(student, "Start the exam")
    return student.get_by_role("textbox").all()


def set_closing_time(teacher, seconds):
    follow_control(teacher, "Settings")
    zone = re.search(r"Time zone: (\S+)\.", teacher.locator("main").inner_text())[1]
    closes = teacher.get_by_label("Closes")
    closes.evaluate("field => field.step = 1")  # The form offers whole minutes only.
    end = datetime.now(ZoneInfo(zone)) + timedelta(seconds=seconds)
    closes.fill(end.strftime("%Y-%m-%dT%H:%M:%S").removesuffix(":00"))
    follow_control(teacher, "Save")


def test_from_an_empty_database_to_a_students_result(browser, site):
    teacher, student = open_page(browser), open_page(browser, viewport={"width": 360, "height": 740})
    teacher_log, student_log = record_traffic(teacher), record_traffic(student)
    code, password = set_up_course(teacher, site)
    publish_exam(teacher, {"Time limit in minutes": "90"})

    first, second = start_exam(student, site, code, password)
    expect(student.get_by_role("timer")).to_contain_text(re.compile(r"Time left: 1:(30|29):\d\d"))
    first.fill("They make something sweet.")
    expect(student.locator("#save-status")).to_have_text("All saved")
    student.reload()
    expect(first).to_have_value("They make something sweet.")
    second.fill("They give off nitrogen.")
    follow_control(student, "Hand in")
    expect(student.locator("main")).to_contain_text("once your instructor releases them")

    teacher.reload()
    expect(teacher.get_by_text("The grader is at work.")).to_be_hidden()
    follow_control(teacher, "Review the doubtful answers")
    expect(teacher.locator("#comparison")).to_contain_text("They make something sweet.")
    expect(teacher.locator("#review-reason")).to_be_visible()
    expect(teacher.get_by_label("Points")).to_be_focused()
    with teacher.expect_navigation():
        teacher.keyboard.type("1,5\n")
    expect(teacher.locator("#comparison")).to_contain_text("They give off nitrogen.")
    fill_fields(teacher, {"Comment for the student": "Think of what we breathe."})
    with teacher.expect_navigation():
        teacher.get_by_label("Points").press("-")
    expect(teacher.get_by_role("heading")).to_have_text("No doubtful answers are left")

    student.reload()
    received_text = "".join(student_log.bodies)
    assert all(
        text in received_text for text in ["You are enrolled in Biology.", '"saved": true', "They give off nitrogen."]
    )
    assert re.findall("glucose|carbohydrates|oxygen|what we breathe", received_text) == []

    follow_control(teacher, "Release the results")
    follow_control(teacher, "Release")
    student.reload()
    expect(student.locator(".score")).to_have_text(["1.5 / 4", "1.5 / 2", "0 / 2"])
    for text in ["They make glucose.", "They give off oxygen.", "Comment: Think of what we breathe."]:
        expect(student.locator("main")).to_contain_text(text)
    for language, label in [("Deutsch", "Musterlösung"), ("Türkçe", "Cevap anahtarı")]:
        follow_control(student, language)
        expect(student.get_by_text(label, exact=True)).to_have_count(2)
        assert student.evaluate("document.documentElement.scrollWidth") == 360

    follow_control(teacher, "Users and courses")
    assert teacher_log.origins | student_log.origins == {site.address}
    assert teacher_log.errors + student_log.errors == []


def test_answers_survive_an_outage_and_a_logout_and_are_submitted_at_the_deadline(browser, site):
    teacher, student = open_page(browser), open_page(browser)
    code, password = set_up_course(teacher, site)
    publish_exam(teacher, {})
    first, second = start_exam(student, site, code, password)
    other_tab = student.context.new_page()
    other_tab.goto(student.url)

    site.kill()
    first.fill("They make sugar.")
    student.get_by_role("button", name="Hand in").click()
    expect(student.get_by_role("alert")).to_contain_text(["Not saved. Keep this page open", "Not handed in yet."])
    site.start()
    expect(student.locator("#save-status")).to_have_text("All saved")
    expect(other_tab.get_by_role("textbox").first).to_have_value("They make sugar.")

    follow_control(other_tab, "Sign out ayse")
    second.fill("Oxygen.")
    expect(student.locator("#save-error")).to_contain_text("you are signed out")
    sign_in(other_tab, site, password)
    expect(student.locator("#save-status")).to_have_text("All saved")

    set_closing_time(teacher, seconds=5)
    second.fill("Oxygen, by day.")
    expect(student.locator("main")).to_contain_text("The time is up.")
    expect(student.locator(".columns .text")).to_have_text(["They make sugar.", "Oxygen, by day."])

    follow_control(teacher, "Results")
    follow_control(teacher, "Ayşe Yılmaz (ayse)")
    follow_control(teacher, "Give more time")
    student.reload()
    expect(student.get_by_role("timer")).to_contain_text(re.compile(r"Time left: (10:0|9:)"))
    expect(second).to_have_value("Oxygen, by day.")

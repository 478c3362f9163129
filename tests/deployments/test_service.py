"""One running service, used as an operator would. It polls every minute, whatever else a test is doing."""

import re
import shutil
import stat
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta

import duckdb
import psutil
import pytest
import requests
from playwright.sync_api import expect

from deployments.service.login import password_file
from tests.browser import chromium
from tests.deployments.running import FINISHED, Service, all_ended
from tests.desk import Desk, eventually
from tests.examples import ODD_NAME, owid_co2_file, series
from tests.storage.publisher import Publisher


@pytest.fixture(scope="module")
def service(tmp_path_factory, updated_by_command):
    """Its home has had one update from the command line. Since it started, a publisher has a new release."""
    desk = Desk(tmp_path_factory.mktemp("service"))
    desk.copy_home(updated_by_command)
    (desk.folder / "storage.py").write_text("raise SystemExit('a stray module in the working directory')")
    service = Service(desk)
    with Publisher() as publisher:

        def release(*values):
            path = owid_co2_file(desk.folder / "co2.csv", 2018, FRA=values)
            return publisher.publish("/co2.csv", path.read_bytes())

        url = release(300, 310, 305)
        desk.configure(
            f"[datasets.world]\nsources = ['{url}']\n[datasets.mine]\n[service]\nschedule = '* * * * *'"
        )
        try:
            service.start()
            eventually(lambda: publisher.requests)
            release(300, 310, 305, 301)
            yield service
            processes = service.descendants()
        finally:
            service.stop()
    assert service.process.returncode == 0
    eventually(lambda: all_ended(processes), 5)
    assert "Traceback" not in service.log.read_text()


@pytest.fixture(scope="module")
def logged_in(service):
    """The UI at 1280 px, logged in as the greeting says."""
    expect.set_options(timeout=30_000)
    with chromium() as browser:
        page = browser.new_page(viewport={"width": 1280, "height": 900})
        page.goto(service.url)
        page.locator("input").fill(":".join(service.auth))
        page.keyboard.press("Enter")
        expect(page.get_by_text("Logout")).to_be_visible()
        yield page


@pytest.fixture
def page(logged_in):
    yield logged_in
    # An open page keeps asking the server for news.
    logged_in.goto("about:blank")


@pytest.fixture(scope="module")
def dropped(service):
    """The id of the run that took a revision, a bad file and an empty one from the inbox."""
    desk, arriving = service.desk, service.desk.folder / "arriving"
    arriving.mkdir()
    desk.file("arriving/revision.csv", series("B", "co2", 2020, [9e5]))
    (arriving / "notes.txt").write_text("Ring the office")
    (arriving / "empty.csv").touch()
    arriving.rename(desk.home.inbox / "mine" / "new")
    return eventually(lambda: service.runs("FAILED"))[0]["id"]


def test_a_home_with_no_password_gets_a_private_one(service):
    path, greeting = password_file(service.desk.home), service.log.read_text()
    assert requests.post(f"{service.api_url}/flow_runs/filter").status_code == 401
    assert stat.S_IMODE(path.stat().st_mode) == 0o600
    assert re.search(f"user:password.*carbontally:.*{re.escape(str(path))}", greeting)
    assert service.auth[1] not in greeting, "a log may be open to other accounts"


def test_it_is_closed_to_other_sites_and_other_machines(service):
    for origin in ("http://other.example", "null"):
        reply = requests.post(
            f"{service.api_url}/flow_runs/filter", headers={"Origin": origin}, auth=service.auth
        )
        assert reply.status_code == 403
    children = psutil.Process(service.process.pid).children()
    listening = [c for child in children for c in child.net_connections() if c.status == psutil.CONN_LISTEN]
    assert {connection.laddr.ip for connection in listening} == {"127.0.0.1"}
    assert all(child.environ()["DO_NOT_TRACK"] == "1" for child in children)


def test_a_run_from_before_the_service_shows_with_its_tasks_logs_and_artifacts(service):
    earlier = service.runs("COMPLETED")[0]["id"]
    stages = {task["name"]: task["state_type"] for task in service.tasks(earlier)}
    assert {"read panel.csv", "estimate mine", "report index.html"} <= set(stages)
    assert set(stages.values()) == {"COMPLETED"}
    assert "Loaded panel.csv" in service.logs(earlier)
    assert {"summary", "chart-mine"} <= set(service.artifacts(earlier))


def test_the_logs_say_what_became_of_dropped_files(service, dropped):
    logs = service.logs(dropped)
    assert "Loaded inbox/mine/new/revision.csv" in logs
    assert re.search(r"Revised B 2020 co2 \(mine\) from [\d.]+ to 900000 Mt", logs)
    assert "Retrained the models of mine" in logs
    assert re.search(r"Flag \d+ \(mine, serious\): B 2020", logs)
    assert "Refused inbox/mine/new/notes.txt" in logs
    assert "inbox/mine/new/empty.csv is empty" in logs
    assert "Traceback" not in logs
    assert "Finished in state Completed" not in logs


def test_retry_refuses_a_bad_file_again(service, dropped):
    service.set_state(dropped, "SCHEDULED")
    retried = service.reaches(dropped, *FINISHED)
    assert (retried["run_count"], retried["state_name"]) == (2, "Failed")
    assert "notes.txt" in retried["state"]["message"]


def test_the_ui_shows_artifacts_with_users_text_as_text(service, page):
    artifacts = service.artifacts(service.runs("COMPLETED")[0]["id"])
    page.goto(f"{service.url}/v2/runs")
    expect(page.get_by_text("update: mine").first).to_be_visible()
    page.goto(f"{service.url}/v2/artifacts/artifact/{artifacts['summary']['id']}")
    expect(page.get_by_role("cell", name=ODD_NAME, exact=True)).to_be_visible()
    page.goto(f"{service.url}/v2/artifacts/artifact/{artifacts['chart-mine']['id']}")
    expect(page.locator("img[src^='data:image/svg']").last).to_be_visible()


def test_the_run_form_is_in_plain_words(service):
    for deployment in map(service.deployment, ("backtest", "update")):
        fields = deployment["parameter_openapi_schema"]["properties"].values()
        descriptions = [deployment["description"], *(field["description"] for field in fields)]
        assert [text for text in descriptions if not text or re.search("`|\n|Args:", text)] == []
    with pytest.raises(requests.HTTPError):
        service.submit("backtest", origins=0)


def submit_by_form(service, page, name):
    """An update that retrains, under a typed name."""
    page.goto(f"{service.url}/v2/deployments/deployment/{service.deployment('update')['id']}/run")
    # The descriptions come last, and move the button.
    expect(page.get_by_text("Retrain even if")).to_be_visible()
    page.get_by_label("Run Name").fill(name)
    page.get_by_role("switch").first.click()
    page.get_by_role("button", name="Submit").click()
    (run,) = eventually(lambda: service.runs(name={"any_": [name]}))
    page.goto("about:blank")
    return run


def test_backtests_do_not_hold_up_updates_and_their_table_fits_the_page(service, page):
    first, second = (service.submit("backtest", dataset="mine", origins=1, regions=1) for _ in range(2))
    # By its first task it has let go of the writer's lock.
    eventually(lambda: service.tasks(first))
    backtest = service.process_of(first)
    backtest.suspend()
    try:
        retraining = submit_by_form(service, page, "for the minister")
        assert retraining["parameters"]["retrain"]
        assert service.reaches(retraining["id"], "COMPLETED")["name"] == "for the minister"
        service.reaches(second, "SCHEDULED")
        service.set_state(second, "CANCELLED")
    finally:
        backtest.resume()

    service.reaches(first, "COMPLETED")
    page.goto(f"{service.url}/v2/artifacts/artifact/{service.artifacts(first)['backtest']['id']}")
    table = page.get_by_role("table").first
    for text in ("MAPE %", "default", "paper", "last value"):
        expect(table).to_contain_text(text)
    assert "_" not in table.locator("thead").inner_text()
    assert table.evaluate("table => table.scrollWidth <= table.parentElement.clientWidth")


def test_submitting_to_a_busy_server_is_never_refused(service):
    path = f"/deployments/{service.deployment('backtest')['id']}/create_flow_run"
    next_year = (datetime.now(UTC) + timedelta(days=365)).isoformat()
    state = {"type": "SCHEDULED", "state_details": {"scheduled_time": next_year}}
    with ThreadPoolExecutor(6) as submitters:
        runs = list(submitters.map(lambda _: service.post(path, state=state)["id"], range(18)))
    assert len(service.runs(id={"any_": runs})) == 18


def test_commands_work_beside_it(service):
    desk = service.desk
    assert re.search(rf"Next run: \d{{4}}-.* UTC; Prefect UI: {service.url}", desk.call("status"))
    assert "already running" in desk.command("serve", "--port", 0, status=1)
    loaded = desk.folder / "arrived.csv"
    desk.call("releases", "original", 1, loaded)
    assert "is loaded already" in desk.command("update", "--dataset", "mine", loaded)
    (run,) = [run for run in service.runs("COMPLETED") if run["parameters"].get("paths") == [str(loaded)]]
    assert run["state_name"] == "Nothing new"


def test_another_home_with_the_wrong_password_is_told_so(service, tmp_path):
    other = Desk(tmp_path)
    other.configure(f"[service]\nprefect_api_url = '{service.api_url}'\npassword = 'not the one'")
    printed = other.command("serve", status=1)
    assert "refused the login" in printed
    assert "disk" not in printed


def test_the_report_follows_an_acknowledgement(service, dropped):
    desk = service.desk
    flag = desk.value("SELECT min(flag) FROM flags WHERE status = 'open'")
    desk.call("flags", "acknowledge", flag, "--note", "Asked the office")
    eventually(lambda: "Asked the office" in desk.home.report.read_text())


def test_the_schedule_fires_and_releases_are_published_unattended(service):
    desk = service.desk
    shutil.copy(desk.file("d.csv", series("D", "co2", 2020, [5, 6])), desk.home.inbox / "mine")
    with duckdb.connect(desk.home.published.resolve(), read_only=True) as analyst:
        before = analyst.execute("FROM releases").fetchall()
        eventually(lambda: desk.sql("FROM observations WHERE region = 'D'"))
        assert analyst.execute("FROM releases").fetchall() == before
    scheduled = eventually(lambda: service.runs("COMPLETED", "FAILED", tags={"all_": ["auto-scheduled"]}))
    assert scheduled[0]["name"].startswith("update")
    assert desk.sql("FROM observations WHERE region = 'FRA' AND year = 2021")

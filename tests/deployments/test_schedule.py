from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from prefect import flow, get_client

from carbon_core.errors import UserError
from deployments.service.schedule import next_scheduled_run, polling_schedule, schedule_runs
from flows.settings.service import ServiceSettings
from storage.home import Home
from tests.desk import Desk


def test_a_schedule_that_prefect_rejects_stops_serve_with_its_cause(tmp_path, head_start):
    desk = Desk(tmp_path)
    head_start(desk.home)
    desk.configure("[service]\nschedule = '0 6 LW * *'")
    printed = desk.command("serve", "--port", 0, status=1)
    assert "service.schedule" in printed
    assert "Prefect UI" not in printed
    assert "starting again" not in printed


@pytest.mark.parametrize("cron", ["0 25 * * *", "0 6 * * 5L", "0 6 31 2 *"])
def test_a_schedule_that_would_never_fire_is_refused(tmp_path, cron):
    with pytest.raises(UserError, match=r"service\.schedule"):
        polling_schedule(Home(tmp_path), ServiceSettings(schedule=cron))


def test_the_announced_run_is_the_one_that_prefect_scheduled(desk):
    zone = ZoneInfo("Asia/Shanghai")
    soon = datetime.now(zone) + timedelta(hours=3)
    # Prefect joins the two kinds of day with "or" even when one starts with a star. Other dialects do not.
    other_weekday = (soon.isoweekday() + 3) % 7
    service = ServiceSettings(schedule=f"0 {soon.hour} */2,{soon.day} * {other_weekday}", timezone=zone)
    with get_client(sync_client=True) as client:
        deployment = (
            flow(lambda: None, name="scheduled")
            .to_deployment("test", schedule=polling_schedule(desk.home, service))
            .apply()
        )
        schedule_runs(deployment)
        assert next_scheduled_run(deployment, zone) == f"{soon:%F %H}:00 CST"
        client.pause_deployment(deployment)
        assert next_scheduled_run(deployment, zone) == "none is scheduled"


@pytest.mark.parametrize(
    "login", [{"password": "contraseña"}, {"password": "two\nlines"}, {"user": "分析员"}]
)
def test_a_login_that_prefect_cannot_compare_is_refused(login):
    with pytest.raises(ValueError, match="ASCII"):
        ServiceSettings(**login)

import io
import tomllib

import pandas as pd
import pytest

from carbon_core import analyse
from storage import open_home
from tests.golden.case import FOLDER, METHODS, SETTINGS, VIEWS, comparable, figures


@pytest.mark.parametrize("method", METHODS)
def test_update_and_analyse_both_give_the_pinned_results(desk, method):
    settings = SETTINGS.format(method=method)
    desk.configure(settings)
    desk.shows_in_prefect = True
    desk.update(desk.panel(figures()), dataset=method)
    analysis = analyse(figures(), dataset=method, **tomllib.loads(settings)["datasets"][method])
    for view in VIEWS:
        pinned = pd.read_csv(FOLDER / f"{method}-{view}.csv")
        for results in (analysis, open_home(desk.home.root)):
            found = pd.read_csv(io.StringIO(comparable(getattr(results, view))))
            pd.testing.assert_frame_equal(found, pinned, rtol=1e-5, obj=view)

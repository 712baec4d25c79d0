from concurrent.futures import ThreadPoolExecutor
from xml.etree import ElementTree

import pytest

from app.core.statistics.differences import bland_altman
from app.web.plots import bland_altman_svg, drift_svg

pytestmark = pytest.mark.filterwarnings("error")

PAIRS = [(12, 10), (20, 21), (31, 26), (8, 8)]


def said(svg):
    texts = ElementTree.fromstring(svg).iter("{http://www.w3.org/2000/svg}text")
    return " | ".join("".join(text.itertext()) for text in texts)


def test_bland_altman_says_its_figures_and_which_way_it_subtracts():
    text = said(bland_altman_svg(bland_altman(PAIRS), "Internal details", "Ana", "Ben"))
    for part in ("Internal details", "Ana − Ben", "Mean difference 1.50", "−3.69 to 6.69"):
        assert part in text


@pytest.mark.parametrize("pairs", [[], [(0, 0)], [(3, 1)], [(2, 2)] * 5, [(1, 9), (9, 1)]])
def test_bland_altman_with_few_or_identical_points(pairs):
    text = said(bland_altman_svg(bland_altman(pairs), "Details", "A", "B"))
    assert ("Mean difference" in text) == bool(pairs)


@pytest.mark.parametrize(
    ("labels", "series", "part"),
    [
        ([], {}, "No batch"),
        (["3 Jan"], {"All": [None]}, "No batch"),
        (["3 Jan"], {"All": [0.7]}, "3 Jan"),
        (["13 Jan–19 Jan"] * 8, {"All": [0.5, None, -0.3, 1] * 2}, "13 Jan– | 19 Jan"),
    ],
)
def test_drift_with_few_or_missing_points(labels, series, part):
    assert part in said(drift_svg(labels, series))


@pytest.mark.parametrize(
    "name", ["$\\oops{$", "_ana", '<b style="a: b">&', "😀 李", "W" * 500, "a\0b"]
)
def test_names_stay_text(name):
    shown = name.replace("\0", "")[:9]
    assert shown in said(drift_svg(["x"], {name: [0.5]}))
    assert shown in said(drift_svg([name], {"x": [0.5]}))
    assert shown in said(bland_altman_svg(bland_altman(PAIRS), name, name, name))


def test_threads_draw_the_same_plot():
    with ThreadPoolExecutor(4) as pool:
        plots = pool.map(lambda _: drift_svg(["$a$", "b"], {"All": [0.4, 0.6]}), range(6))
    assert len(set(plots)) == 1


def test_plots_need_no_inline_styles():
    assert b"<style" not in (svg := bland_altman_svg(bland_altman(PAIRS), "Details", "A", "B"))
    assert b" style=" not in svg

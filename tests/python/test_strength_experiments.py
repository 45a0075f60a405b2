import runpy
import statistics
import subprocess
import sys

import pytest
from engine_support import ROOT

import pinochle_ai as pa


@pytest.mark.parametrize(
    ("script", "sign"),
    [
        ("champion", "over the stranger"),
        ("exploits", "at least"),
        ("ingredients", "oracle (cheats)"),
        ("levels", "beginner"),
        ("luck", "Times fewer"),
        ("match_objective", "900-900"),
        ("match_table", "the non-dealer wins"),
        ("networks", "Matches won"),
        ("noise", "mirrored pairs"),
    ],
)
@pytest.mark.slow
def test_a_quick_run_prints_its_table(script, sign, tmp_path):
    path = ROOT / "experiments" / f"{script}.py"
    assert sign in subprocess.check_output([sys.executable, path, "--quick"], cwd=tmp_path, text=True)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("script", "options", "sign"),
    [
        ("calibration", ["--deals", "4"], "`random`"),
        ("large_policy", ["--quick"], "| 256 |"),
        ("planted", ["--runs", "1", "--rounds", "2"], "took a tenth longer"),
        ("open_search", ["--quick"], "alphazero.py"),
        ("rates", ["--rounds", "1"], "large network decisions"),
        ("tournament_speed", ["--deals", "4"], "two workers"),
    ],
)
def test_a_benchmark_script_runs(script, options, sign, tmp_path):
    command = [sys.executable, ROOT / "bench" / f"{script}.py", *options]
    assert sign in subprocess.check_output(command, cwd=tmp_path, text=True)


def test_a_printed_table_takes_the_place_of_the_one_with_its_name(tmp_path):
    publish, page = runpy.run_path(ROOT / "bench/figures.py")["publish"], tmp_path / "page.md"
    page.write_text("<!-- a -->\n| old |\n| older |\n\nText\n<!-- b -->\n| kept |\n")
    publish("Noise\n<!-- a -->\n| new |\nMore\n", tmp_path)
    assert page.read_text() == "<!-- a -->\n| new |\n\nText\n<!-- b -->\n| kept |\n"
    with pytest.raises(ValueError, match="no line <!-- c -->"):
        publish("<!-- c -->\n| lost |\n", tmp_path)


def played(seed, agents):
    deal = pa.Deal(seed)
    while not deal.is_over:
        deal.apply(agents[deal.player].act(deal.view(deal.player)))
    return deal


def test_luck_has_no_mean_even_between_unequal_players():
    agents = [pa.agent("greedy"), pa.agent("random", 1)]
    lucks = [pa.luck(played(seed, agents)) for seed in range(400)]
    assert abs(statistics.fmean(lucks)) < 3 * statistics.stdev(lucks) / 20 < 20


def test_luck_explains_much_of_a_margin():
    deals = [played(seed, [pa.agent("policy")] * 2) for seed in range(100)]
    assert (
        statistics.correlation([d.scores[0] - d.scores[1] for d in deals], [pa.luck(d) for d in deals]) > 0.5
    )
    assert pa.luck(pa.Deal(1)) == 0

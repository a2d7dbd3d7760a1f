import re
import runpy


def test_the_mixture_predicts_a_topical_pair_better_than_independence(capsys, pytestconfig):
    runpy.run_path(pytestconfig.rootpath / "demo/models.py")
    line = re.search(r"filter, frequency: (.*)", capsys.readouterr().out)[1]
    observed, mixture, independence = map(float, re.findall(r"[\d.]+", line))
    assert abs(mixture - observed) < abs(independence - observed)

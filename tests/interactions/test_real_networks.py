import pytest

from benchmarks.interactions import features_of
from kb.interactions.evaluation import CONFIDENCE, DEGREE_CONTROL, evaluate


@pytest.mark.parametrize("network", ["yeast_krogan_extended", "human_hprd"])
def test_the_confidence_beats_each_single_feature(network):
    result = evaluate(features_of(network))
    auroc = result.scores.set_index("predictor")["auroc"]
    assert auroc[CONFIDENCE] > auroc.drop(CONFIDENCE).max() + 0.02
    assert auroc[DEGREE_CONTROL] == pytest.approx(0.5, abs=0.02)
    bands = result.calibration[result.calibration["pairs"] >= 100]
    assert (bands["confidence"] - bands["edges"]).abs().max() < 0.1

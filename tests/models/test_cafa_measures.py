import numpy as np
import pytest
from cafaeval.evaluation import cafa_eval
from model_data import simulate

from phylovault.models import (
    bootstrap_metrics,
    compare_scores,
    fmax,
    information_accretion,
    mean_auprc,
    pooled_auprc,
    smin,
)
from phylovault.models.evaluation.intervals import weighted_metrics
from phylovault.models.ontology import cap_by_ancestors

_, Y, EDGES = simulate(120)
BITS = information_accretion(Y, EDGES)


def noisy_scores(signal, seed=0):
    noise = np.random.default_rng(seed).random(Y.shape)
    return cap_by_ancestors(np.round(signal * Y + (1 - signal) * noise, 2), EDGES)


@pytest.mark.parametrize("signal", [0.0, 0.3])
def test_fmax_and_smin_agree_with_cafaeval(tmp_path, signal):
    truth, scores = Y.copy(), noisy_scores(signal)
    truth[:10], scores[5:20] = False, 0
    stanzas = ["[Term]\nid: GO:root\nname: root\nnamespace: process\n"] + [
        f"[Term]\nid: GO:{term}\nname: {term}\nnamespace: process\nis_a: GO:root ! root\n"
        + "".join(f"is_a: GO:{above} ! {above}\n" for above in EDGES[EDGES[:, 0] == term, 1])
        for term in range(Y.shape[1])
    ]
    (tmp_path / "predictions").mkdir()
    files = {
        "go.obo": stanzas,
        "predictions/ours.tsv": [f"g{g}\tGO:{t}\t{scores[g, t]}" for g, t in np.argwhere(scores)],
        "truth.tsv": [f"g{g}\tGO:{t}" for g, t in np.argwhere(truth)],
        "ia.tsv": [f"GO:{term}\t{bits}" for term, bits in enumerate(BITS)],
    }
    for name, lines in files.items():
        (tmp_path / name).write_text("\n".join(lines) + "\n")
    paths = [str(tmp_path / name) for name in ("go.obo", "predictions", "truth.tsv", "ia.tsv")]
    table, _ = cafa_eval(*paths, no_orphans=True, th_step=0.01, n_cpu=1)
    assert fmax(truth, scores) == pytest.approx(table["f"].max())
    assert smin(truth, scores, BITS) == pytest.approx(table["s_w"].min())


def test_accretion_is_the_surprise_of_a_term_given_its_parents():
    labels = [[1, 1, 0], [1, 0, 0], [1, 0, 0], [0, 0, 1]]
    bits = information_accretion(labels, [(1, 0)], ["process", "process", "function"])
    assert bits.tolist() == [0, 1, 0]


def test_unscored_pairs_count_neither_as_missed_nor_as_claimed():
    assert fmax([[1, 1, 0]], [[0.9, np.nan, np.nan]]) == 1
    assert smin([[1, 1, 0]], [[0.9, np.nan, np.nan]], [1, 1, 1]) == 0
    assert np.isnan(fmax([[0]], [[0.5]]))


def test_weighing_rows_equals_repeating_them():
    scores = noisy_scores(0.2)
    scores[3] = np.nan
    weights = np.random.default_rng(1).poisson(size=(len(Y), 3)).astype(np.uint8)
    measured = weighted_metrics(Y, scores, BITS, weights)
    for column, repeats in enumerate(weights.T):
        data = Y.repeat(repeats, axis=0), scores.repeat(repeats, axis=0)
        expected = [mean_auprc(*data), pooled_auprc(*data), fmax(*data), smin(*data, BITS)]
        assert [values[column] for values in measured.values()] == pytest.approx(expected)


def test_intervals_hold_the_value_and_narrow_with_more_groups():
    scores = noisy_scores(0.2)
    few = bootstrap_metrics(Y, scores, BITS)
    many = bootstrap_metrics(np.tile(Y, (9, 1)), np.tile(scores, (9, 1)), BITS)
    assert few["mean_auprc"].value == pytest.approx(mean_auprc(Y, scores))
    for name, (value, low, high) in few.items():
        assert low < value < high
        assert 2 < (high - low) / (many[name].high - many[name].low) < 4.5


def test_a_paired_comparison_tells_a_gain_from_none():
    weak, strong = noisy_scores(0.1), noisy_scores(0.3)
    gain = compare_scores(Y, strong, weak, BITS)
    assert gain["mean_auprc"].low > 0 > gain["smin"].high
    assert gain["fmax"].p_value < 0.01
    partly_scored = np.where(np.arange(len(Y))[:, None] < 30, np.nan, weak)
    assert compare_scores(Y, weak, partly_scored, BITS)["fmax"][2:] == (0, 0, 0, 1)

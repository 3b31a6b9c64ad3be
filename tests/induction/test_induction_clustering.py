import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

from swarmwsd.induction import clustering
from swarmwsd.induction.clustering import agglomerate, k_means
from swarmwsd.induction.contexts import Context, unit
from swarmwsd.induction.seeding import cross_validate, seeded


def blobs(sizes, seed=0, noise=0.7):
    rng = np.random.default_rng(seed)
    gold = np.repeat(np.arange(len(sizes)), sizes)
    points = rng.normal(size=(len(sizes), 64))[gold] + noise * rng.normal(size=(len(gold), 64))
    return unit(points).astype(np.float32), gold


@pytest.mark.parametrize("cluster", [agglomerate, k_means])
@pytest.mark.parametrize("sizes", [(30, 30), (90, 12, 10), (20, 20, 20, 20), (3, 3)])
def test_the_number_of_senses_comes_from_the_data(cluster, sizes):
    vectors, gold = blobs(sizes)
    assert adjusted_rand_score(gold, cluster(vectors, None, 0).assign(vectors)) == 1


@pytest.mark.parametrize("cluster", [agglomerate, k_means])
@pytest.mark.parametrize("senses", [1, 2, 5])
def test_a_given_number_is_kept(cluster, senses):
    vectors, _ = blobs((20, 20, 20))
    assert len(set(cluster(vectors, senses, 0).assign(vectors))) == senses


def test_uses_beyond_the_sample_are_assigned(monkeypatch):
    monkeypatch.setattr(clustering, "MOST_CLUSTERED", 40)
    vectors, gold = blobs((200, 100))
    assert adjusted_rand_score(gold, agglomerate(vectors, None, 0).assign(vectors)) == 1


def test_joining_matches_average_linkage_on_every_pair():
    for seed in range(10):
        vectors, _ = blobs((8, 6, 4), seed, noise=1.5)
        distances = 1 - vectors @ vectors.T
        groups = np.arange(18) // 2
        sets = [list(np.flatnonzero(groups == g)) for g in range(9)]
        while len(sets) > 1:
            pairs = [(a, b) for a in sets for b in sets if a < b]
            gap, a, b = min((distances[np.ix_(a, b)].mean(), a, b) for a, b in pairs)
            if gap > 0.9:
                break
            sets = [s for s in sets if s not in (a, b)] + [a + b]
        slow = [next(n for n, s in enumerate(sets) if i in s) for i in range(18)]
        assert adjusted_rand_score(slow, clustering._join(vectors, groups, 0.9)[groups]) == 1


def test_seeds_name_clusters_and_leave_room_for_an_unnamed_sense():
    vectors, gold = blobs((20, 20, 20))
    found = agglomerate(vectors, 3, 0).vectors
    prototypes, names = seeded(vectors[[0, 20]], ["x", "y"], vectors, found)
    assert names == ["x", "y"]
    assert prototypes.assign(vectors).tolist() == gold.tolist()


def test_a_fold_never_sees_its_own_labels():
    vectors, gold = blobs((20, 20))
    labels = [str(label) for label in gold]
    assert cross_validate(vectors, labels, vectors[:0]).scores()["accuracy"] == 100
    unique = cross_validate(vectors, [f"only {i}" for i in range(40)], vectors[:0])
    assert unique.scores()["accuracy"] == 0


def test_a_context_is_a_window_on_the_word_however_long_the_sentence():
    text = "far " * 5000 + "a (banks), b" + " off" * 5000
    start = text.index("banks")
    assert Context.of(text, start, start + 5, "bank", 3) == ("far a (", "bank", "), b off")
    assert Context.of("bank", 0, 4, "bank", 3) == ("", "bank", "")

"""The Dask example, on a local cluster."""

import pytest
from conftest import ROOT


def test_a_cluster_gives_the_values_of_one_process(bls, monkeypatch):
    distributed = pytest.importorskip("distributed")
    monkeypatch.syspath_prepend(ROOT / "examples")
    import dask_batch

    P, Q, g = bls.g1.generator(), bls.g2.generator(), bls.gt.generator()
    pairs = [(n * P, Q) for n in range(50)]
    options = dict(n_workers=2, threads_per_worker=1, dashboard_address="127.0.0.1:0")
    with distributed.LocalCluster(**options) as cluster, distributed.Client(cluster) as client:
        assert dask_batch.many(client, bls.pairing(), pairs, chunk=16) == [g**n for n in range(50)]
        assert dask_batch.product(client, bls.pairing(), pairs, chunk=16) == g ** sum(range(50))
        assert dask_batch.product(client, bls.pairing(), []) == bls.gt.identity()

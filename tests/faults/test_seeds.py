from collections import Counter

import pytest

from tests.simulated_faults.world import World

_totals = Counter()


@pytest.mark.parametrize("seed", range(1000))
def test_seed(seed, capsys):
    world = World(seed).run()
    _totals.update(world.network.faults, seeds=1, acknowledged=len(world.acknowledged))
    if _totals["seeds"] % 50 == 0:
        with capsys.disabled():
            print("\n   ", dict(_totals))

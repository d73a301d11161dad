import pytest

from tests.simulated_faults.world import World


@pytest.mark.parametrize("seed", range(1000))
def test_seed(seed, figures):
    world = World(seed).run()
    figures.update(world.network.faults, seeds=1, acknowledged=len(world.acknowledged))

"""scripts/faults runs a thousand more."""

import pytest

from tests.simulated_faults.world import World


@pytest.mark.parametrize("seed", range(6))
def test_every_invariant_holds(seed):
    world = World(seed).run()
    assert len(world.acknowledged) > 15
    assert world.network.faults.total() > 15


def test_a_seed_gives_the_same_log_again():
    assert World(7).run().records == World(7).run().records

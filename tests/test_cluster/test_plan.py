"""Which updates' episodes are sampled with which weights."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cluster.config import ClusterConfig
from cluster.plan import Plan
from learner.config import PpoConfig


def sampling_versions(lag, critic_updates, updates, resumed=0):
    """For each update, how many updates had been made to the weights that sampled its episodes."""
    ppo = PpoConfig(updates=updates, critic_updates=critic_updates)
    plan, versions = Plan(None, ppo, ClusterConfig(lag=lag), None), {}
    for version in range(resumed, updates):
        versions = dict.fromkeys(plan.collectable(version), version) | versions
    return dict(sorted(versions.items()))


@pytest.mark.parametrize(
    ("critic_updates", "versions"), [(0, [0, 0, 1, 2, 3]), (1, [0, 1, 1, 2, 3]), (2, [0, 0, 2, 2, 3])]
)
def test_a_lag_of_one_waits_for_the_critics_warm_up(critic_updates, versions):
    assert list(sampling_versions(1, critic_updates, 5).values()) == versions


@given(st.integers(0, 4), st.integers(0, 5), st.integers(0, 10), st.integers(0, 10))
def test_no_episode_is_too_old_or_valued_by_an_untrained_critic(lag, critic_updates, updates, resumed):
    versions = sampling_versions(lag, critic_updates, updates, resumed)
    assert list(versions) == list(range(resumed + 1, updates + 1))
    for update, version in versions.items():
        assert 0 <= update - 1 - version <= lag
        assert update <= critic_updates or version >= critic_updates

"""A seeded slice of benchmarks/certificates.py: the real learner's certificates hold."""

import pytest
from certificates import Run, one_run


@pytest.mark.slow
def test_few_certificates_are_false():
    runs = [one_run(seed, timeout=1) for seed in range(20)]
    assert sum(run.bound is not None and run.bound < 0.5 for run in runs) >= 5
    # Each is false with chance 0.02 at most, so three of twenty would be a 1 in 140 event.
    assert sum(run.is_false for run in runs) <= 2


def test_a_false_certificate_would_be_noticed():
    assert Run("learn", "text", "rare", bound=0.04, error=0.05).is_false

from hypothesis import HealthCheck, settings


def seeded(examples, **more):
    """Settings under which a property draws the same examples on every run, and stores none."""
    return settings(
        max_examples=examples,
        derandomize=True,
        database=None,
        deadline=None,
        suppress_health_check=[HealthCheck.too_slow],
        **more,
    )

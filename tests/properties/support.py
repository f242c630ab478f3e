from hypothesis import HealthCheck, settings

USUAL_EXAMPLES = settings.get_profile("default").max_examples


def seeded(examples=USUAL_EXAMPLES, **more):
    """Settings under which a property draws the same examples on every run, and stores none.

    A profile with more examples than usual, such as `deep`, multiplies `examples` to match.
    """
    return settings(
        max_examples=examples * settings.default.max_examples // USUAL_EXAMPLES,
        derandomize=True,
        database=None,
        deadline=None,
        suppress_health_check=[HealthCheck.too_slow],
        **more,
    )

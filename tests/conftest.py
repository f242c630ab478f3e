from hypothesis import settings

# `--hypothesis-profile deep` gives every seeded property five times its examples.
settings.register_profile("deep", max_examples=500)

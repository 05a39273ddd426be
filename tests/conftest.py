"""Property tests are seeded and quick. For more examples: ``--hypothesis-profile thorough``."""

from hypothesis import HealthCheck, settings

seeded = settings(
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
settings.register_profile("quick", seeded, max_examples=15)
settings.register_profile("thorough", seeded, max_examples=200)
settings.load_profile("quick")

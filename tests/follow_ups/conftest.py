from tests.pipeline.conftest import ask, model, orchard_url  # noqa: F401

"""The pipeline itself. Nothing here knows about Celery."""

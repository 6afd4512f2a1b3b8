# One image for the workers, the API and Flower. From the repository's root:
#   docker build -f deploy/Dockerfile -t sqlchord:local .
FROM python:3.11-slim AS build
WORKDIR /source
COPY pyproject.toml README.md ./
COPY broker broker
COPY configs configs
COPY core core
COPY sqlchord sqlchord
COPY tasks tasks
COPY workers workers
RUN python -m venv /opt/sqlchord && /opt/sqlchord/bin/pip install --no-cache-dir '.[all]'

FROM python:3.11-slim
RUN useradd --uid 10001 --user-group --no-create-home --home-dir /var/lib/sqlchord sqlchord \
    && install --directory --owner sqlchord --group sqlchord /var/lib/sqlchord
COPY --from=build /opt/sqlchord /opt/sqlchord
# The home is the one folder that is written to: indexes, the demo and the embedding model.
ENV PATH=/opt/sqlchord/bin:$PATH \
    PYTHONUNBUFFERED=1 \
    SQLCHORD_HOME=/var/lib/sqlchord \
    HF_HOME=/var/lib/sqlchord/huggingface
USER 10001:10001
WORKDIR /var/lib/sqlchord
CMD ["sqlchord", "--help"]

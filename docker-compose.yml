# A whole fleet on one machine. docs/deploying.md shows how to write the .env file that it needs.
name: sqlchord

x-fleet: &fleet
  SQLCHORD_BROKER_URL: &broker redis://:${REDIS_PASSWORD:?set it in .env}@redis:6379/0
  SQLCHORD_AUDIT_URL: postgresql://sqlchord:${POSTGRES_PASSWORD:?set it in .env}@postgres:5432/sqlchord
  SQLCHORD_DATASET: ${SQLCHORD_DATASET:-financials}
  SQLCHORD_LOG_FORMAT: json

x-image: &image
  image: sqlchord:local
  # The api service builds it, so it is never fetched from a registry under that name.
  pull_policy: never
  restart: unless-stopped
  init: true
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  depends_on:
    redis: {condition: service_healthy}
    postgres: {condition: service_healthy}

x-worker: &worker
  <<: *image
  # Only workers hold the credentials of the warehouse and the model.
  environment:
    <<: *fleet
    SQLCHORD_DATABASE_URL: ${SQLCHORD_DATABASE_URL:-}
    SQLCHORD_MODEL: ${SQLCHORD_MODEL:-}
    OPENAI_BASE_URL: ${OPENAI_BASE_URL:-}
    OPENAI_API_KEY: ${OPENAI_API_KEY:-}
    SQLCHORD_EMBEDDER: ${SQLCHORD_EMBEDDER:-local}
    SQLCHORD_WEAVIATE_URL: http://weaviate:8080
    SQLCHORD_WEAVIATE_GRPC_URL: http://weaviate:50051
    SQLCHORD_WEAVIATE_API_KEY: ${WEAVIATE_API_KEY:?set it in .env}
    SQLCHORD_RETENTION_DAYS: ${SQLCHORD_RETENTION_DAYS:-}
  volumes: ["home:/var/lib/sqlchord"]
  depends_on:
    redis: {condition: service_healthy}
    postgres: {condition: service_healthy}
    weaviate: {condition: service_healthy}
  # Longer than a model call, so that SIGTERM loses none.
  stop_grace_period: 150s
  healthcheck:
    test: [CMD, sqlchord, status, --local]
    interval: 60s
    timeout: 30s
    start_period: 120s
    start_interval: 10s

services:
  redis:
    image: redis:8
    command:
      - redis-server
      - --appendonly
      - "yes"
      - --maxmemory-policy
      - noeviction
      - --requirepass
      - ${REDIS_PASSWORD:?set it in .env}
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?set it in .env}
    volumes: ["redis:/data"]
    restart: unless-stopped
    healthcheck:
      test: [CMD, redis-cli, -e, -p, "6379", ping]
      interval: 5s

  postgres:
    image: postgres:17
    environment:
      POSTGRES_USER: sqlchord
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
      POSTGRES_DB: sqlchord
    # Each process keeps a pool of connections.
    command: [postgres, -c, max_connections=300]
    volumes: ["postgres:/var/lib/postgresql/data"]
    restart: unless-stopped
    healthcheck:
      # Over TCP, where the server that sets up a new volume does not listen.
      test: [CMD, pg_isready, -h, 127.0.0.1, -p, "5432", -U, sqlchord]
      interval: 5s
      start_period: 60s

  weaviate:
    image: cr.weaviate.io/semitechnologies/weaviate:1.34.0
    command: [--host, 0.0.0.0, --port, "8080", --scheme, http]
    environment:
      AUTHENTICATION_ANONYMOUS_ACCESS_ENABLED: "false"
      AUTHENTICATION_APIKEY_ENABLED: "true"
      AUTHENTICATION_APIKEY_ALLOWED_KEYS: ${WEAVIATE_API_KEY:?set it in .env}
      AUTHENTICATION_APIKEY_USERS: sqlchord
      CLUSTER_HOSTNAME: weaviate
      DISABLE_TELEMETRY: "true"
      PERSISTENCE_DATA_PATH: /var/lib/weaviate
    volumes: ["weaviate:/var/lib/weaviate"]
    restart: unless-stopped
    healthcheck:
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:8080/v1/.well-known/ready"]
      interval: 5s
      start_period: 60s

  lookup:
    <<: *worker
    command: [sqlchord, worker, --stages, lookup, --log-level, info]

  retrieval:
    <<: *worker
    command: [sqlchord, worker, --stages, retrieval, --log-level, info]

  entities:
    <<: *worker
    command: [sqlchord, worker, --stages, entities, --log-level, info]

  schema:
    <<: *worker
    command: [sqlchord, worker, --stages, schema, --log-level, info]

  generation:
    <<: *worker
    command: [sqlchord, worker, --stages, generation, --log-level, info]

  execution:
    <<: *worker
    command: [sqlchord, worker, --stages, execution, --log-level, info]

  api:
    <<: *image
    build:
      context: .
      dockerfile: deploy/Dockerfile
    command: [sqlchord, serve, --host, 0.0.0.0, --port, "8000"]
    environment:
      <<: *fleet
      SQLCHORD_API_KEYS__MAIN__SECRET: ${API_KEY:?set it in .env}
      SQLCHORD_API_KEYS__MAIN__DATASETS: ${API_DATASETS:-financials}
      SQLCHORD_API_KEYS__MAIN__ROLE: ${API_ROLE:-}
      SQLCHORD_API_KEYS__PROMETHEUS__SECRET: ${METRICS_KEY:?set it in .env}
      SQLCHORD_API_KEYS__PROMETHEUS__METRICS: "true"
    ports: ["127.0.0.1:8000:8000"]
    healthcheck:
      test:
        - CMD
        - python
        - -c
        - from urllib.request import urlopen; urlopen("http://127.0.0.1:8000/readyz")
      interval: 10s
      start_period: 60s

  flower:
    <<: *image
    command: [celery, flower, --address=0.0.0.0, --port=5555]
    environment:
      CELERY_BROKER_URL: *broker
      FLOWER_BASIC_AUTH: flower:${FLOWER_PASSWORD:?set it in .env}
      # Whoever can send a task chooses its role, so Flower may only look.
      FLOWER_READ_ONLY: "true"
    ports: ["127.0.0.1:5555:5555"]
    healthcheck:
      test:
        - CMD
        - python
        - -c
        - from urllib.request import urlopen; urlopen("http://127.0.0.1:5555/healthcheck")
      interval: 10s
      start_period: 60s

volumes:
  home:
  postgres:
  redis:
  weaviate:

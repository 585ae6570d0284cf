# deploy/make-env && docker compose up --build --scale verify=4
name: paraph

x-settings: &settings
  PARAPH_DATABASE_URL: postgresql://paraph:${PARAPH_DATABASE_PASSWORD:?run deploy/make-env}@postgres:5432/paraph
  PARAPH_REDIS_URL: redis://:${PARAPH_REDIS_PASSWORD:?run deploy/make-env}@redis:6379/0
  PARAPH_S3_ENDPOINT: http://minio:9000
  PARAPH_S3_ACCESS_KEY: operator
  PARAPH_S3_SECRET_KEY: ${PARAPH_S3_SECRET_KEY:?run deploy/make-env}
  PARAPH_HEARTBEAT_FILE: /tmp/heartbeat
  PARAPH_METHOD: ${PARAPH_METHOD:-elastic}

x-role: &role
  build: {context: ., dockerfile: deploy/Dockerfile}
  environment: *settings
  env_file: [deploy/config/settings.env]  # thresholds, profiles and any other setting
  volumes: [&config "./deploy/config:/etc/paraph:ro"]
  restart: unless-stopped
  init: true
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  stop_grace_period: 130s
  healthcheck: {test: [CMD, paraph, probe, --ready], interval: 30s, start_period: 60s}
  depends_on:
    redis: {condition: service_started}
    setup: {condition: service_completed_successfully}

services:
  redis:
    image: ${PARAPH_REDIS_IMAGE:-redis:8}
    command:
      - redis-server
      - --port
      - "6379"
      - --requirepass
      - ${PARAPH_REDIS_PASSWORD:?run deploy/make-env}
      - --appendonly
      - "no"  # signatures pass through Redis, and it holds no fact
      - --save
      - ""
      - --maxmemory-policy
      - noeviction
    restart: unless-stopped
    tmpfs: [/data]

  postgres:
    image: ${PARAPH_POSTGRES_IMAGE:-postgres:17}
    command: [-p, "5432"]
    environment:
      POSTGRES_USER: paraph
      POSTGRES_PASSWORD: ${PARAPH_DATABASE_PASSWORD:?run deploy/make-env}
      PGDATA: /data/postgres
    restart: unless-stopped
    volumes: [postgres:/data]

  minio:
    # MinIO's own images were withdrawn; this is the maintained fork.
    image: ${PARAPH_MINIO_IMAGE:-pgsty/silo:RELEASE.2026-11-12T00-00-00Z}
    command: [server, --quiet, "--address=:9000", /data/objects]
    environment:
      MINIO_ROOT_USER: operator
      MINIO_ROOT_PASSWORD: ${PARAPH_S3_SECRET_KEY:?run deploy/make-env}
      MINIO_UPDATE: "off"
      MINIO_BROWSER: "off"
      MINIO_NOTIFY_WEBHOOK_ENABLE_PARAPH: "on"
      MINIO_NOTIFY_WEBHOOK_ENDPOINT_PARAPH: http://gateway:8000/events
      MINIO_NOTIFY_WEBHOOK_AUTH_TOKEN_PARAPH: ${PARAPH_EVENT_TOKEN:?run deploy/make-env}
    restart: unless-stopped
    ports: ["127.0.0.1:9000:9000"]
    volumes: [minio:/data]

  setup:
    <<: *role
    command: [setup]
    environment:
      <<: *settings
      PARAPH_SCANNER_ACCESS_KEY: scanner
      PARAPH_SCANNER_SECRET_KEY: ${PARAPH_SCANNER_SECRET_KEY:?run deploy/make-env}
    restart: "no"
    healthcheck: {disable: true}
    depends_on: [minio, postgres]

  gateway:
    <<: *role
    command: [gateway, --host=0.0.0.0, --port=8000]
    environment:
      <<: *settings
      PARAPH_API_TOKEN: ${PARAPH_API_TOKEN:?run deploy/make-env}
      PARAPH_EVENT_TOKEN: ${PARAPH_EVENT_TOKEN:?run deploy/make-env}
      PARAPH_METRICS_TOKEN: ${PARAPH_METRICS_TOKEN:?run deploy/make-env}
    ports: ["127.0.0.1:8000:8000"]
    tmpfs: []
    volumes: [*config, /tmp]  # large uploads wait in /tmp, so it must be a disk and not memory

  sweeper:
    <<: *role
    command: [sweeper]
    environment:
      <<: *settings
      PARAPH_WEBHOOK_URL: ${PARAPH_WEBHOOK_URL:-}
      PARAPH_WEBHOOK_SECRET: ${PARAPH_WEBHOOK_SECRET:-}

  verify:
    <<: *role
    command: [worker, --queue=verify]

  enroll:
    <<: *role
    command: [worker, --queue=enroll]

  flower:
    <<: *role
    command: [flower, --host=0.0.0.0, --port=5555]
    environment:
      <<: *settings
      PARAPH_FLOWER_PASSWORD: ${PARAPH_FLOWER_PASSWORD:?run deploy/make-env}
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as web; web.urlopen('http://127.0.0.1:5555/healthcheck')"]
    ports: ["127.0.0.1:5555:5555"]

volumes:
  postgres:
  minio:

# Kafka, ClickHouse and every worker on one machine. Ports are published on loopback only.
name: coursepulse

x-build: &build
  context: .
  dockerfile: infra/docker/Dockerfile

x-coursepulse: &coursepulse
  init: true
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ['no-new-privileges:true']
  environment: &environment
    KAFKA_BROKERS: kafka:19092
    CLICKHOUSE_URL: http://coursepulse:${CLICKHOUSE_PASSWORD:-coursepulse}@clickhouse:8123
    COURSEPULSE_PSEUDONYM_KEY: ${COURSEPULSE_PSEUDONYM_KEY:-}
    KAFKA_RETENTION_DAYS: ${KAFKA_RETENTION_DAYS:-}
    COURSEPULSE_RETENTION_DAYS: ${COURSEPULSE_RETENTION_DAYS:-}
    COURSEPULSE_DEAD_LETTER_DAYS: ${COURSEPULSE_DEAD_LETTER_DAYS:-}

# A worker's health check is its image's, which asks /readyz.
x-worker: &worker
  <<: *coursepulse
  restart: unless-stopped
  stop_grace_period: 1m
  depends_on:
    migrate:
      condition: service_completed_successfully

services:
  kafka:
    image: apache/kafka:4.4.0
    restart: unless-stopped
    ports: ['127.0.0.1:9092:9092']
    volumes: ['kafka:/var/lib/kafka/data']
    environment:
      KAFKA_NODE_ID: 1
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@kafka:9093
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_INTER_BROKER_LISTENER_NAME: INTERNAL
      KAFKA_LISTENERS: INTERNAL://:19092,HOST://:9092,CONTROLLER://:9093
      KAFKA_ADVERTISED_LISTENERS: INTERNAL://kafka:19092,HOST://127.0.0.1:9092
      KAFKA_LISTENER_SECURITY_PROTOCOL_MAP: INTERNAL:PLAINTEXT,HOST:PLAINTEXT,CONTROLLER:PLAINTEXT
      KAFKA_LOG_DIRS: /var/lib/kafka/data
      KAFKA_AUTO_CREATE_TOPICS_ENABLE: 'false'
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_MIN_ISR: 1
    healthcheck:
      test: ['CMD', '/opt/kafka/bin/kafka-topics.sh', '--bootstrap-server', 'kafka:19092', '--list']
      interval: 10s
      timeout: 20s
      retries: 12

  clickhouse:
    image: clickhouse/clickhouse-server:26.7
    restart: unless-stopped
    ports: ['127.0.0.1:8123:8123']
    volumes: ['clickhouse:/var/lib/clickhouse']
    ulimits:
      nofile: 262144
    environment:
      CLICKHOUSE_USER: coursepulse
      CLICKHOUSE_PASSWORD: ${CLICKHOUSE_PASSWORD:-coursepulse}
    healthcheck:
      test: ['CMD', 'wget', '--quiet', '--spider', 'http://clickhouse:8123/ping']
      interval: 5s
      retries: 24

  migrate:
    <<: *coursepulse
    build: { <<: *build, target: cli }
    command: ['migrate']
    depends_on:
      kafka:
        condition: service_healthy
      clickhouse:
        condition: service_healthy

  preprocessor:
    <<: *worker
    build: { <<: *build, target: preprocessor }

  topic-classifier:
    <<: *worker
    build: { <<: *build, target: topic-classifier }

  sentiment-scorer:
    <<: *worker
    build: { <<: *build, target: sentiment-scorer }

  forum-curator:
    <<: *worker
    build: { <<: *build, target: forum-curator }
    environment:
      <<: *environment
      COURSEPULSE_LLM_URL: ${COURSEPULSE_LLM_URL:-}
      COURSEPULSE_LLM_MODEL: ${COURSEPULSE_LLM_MODEL:-}
      COURSEPULSE_LLM_KEY: ${COURSEPULSE_LLM_KEY:-}
      COURSEPULSE_LLM_TIMEOUT_MS: ${COURSEPULSE_LLM_TIMEOUT_MS:-}
      COURSEPULSE_LLM_PER_MINUTE: ${COURSEPULSE_LLM_PER_MINUTE:-}
      COURSEPULSE_LLM_CONCURRENCY: ${COURSEPULSE_LLM_CONCURRENCY:-}
      COURSEPULSE_LLM_REPLIES: ${COURSEPULSE_LLM_REPLIES:-}
      COURSEPULSE_REFER_BELOW: ${COURSEPULSE_REFER_BELOW:-}
      COURSEPULSE_MIN_SIMILARITY: ${COURSEPULSE_MIN_SIMILARITY:-}
      COURSEPULSE_WEBHOOK_URL: ${COURSEPULSE_WEBHOOK_URL:-}
      COURSEPULSE_WEBHOOK_TOKEN: ${COURSEPULSE_WEBHOOK_TOKEN:-}
      COURSEPULSE_WEBHOOK_MAX_AGE_MINUTES: ${COURSEPULSE_WEBHOOK_MAX_AGE_MINUTES:-}

  knowledge-tracer:
    <<: *worker
    build: { <<: *build, target: knowledge-tracer }

  clickhouse-sink:
    <<: *worker
    build: { <<: *build, target: clickhouse-sink }

volumes:
  kafka:
  clickhouse:

# The five services, Kafka and Redis on one machine. See docs/operations.md.
name: hunchwork

x-environment: &environment
  HUNCHWORK_KAFKA: kafka:9092
  HUNCHWORK_REDIS: redis://redis:6379
  HUNCHWORK_HOST: 0.0.0.0
  HUNCHWORK_PORT: "8000"
  HUNCHWORK_METRICS_PORT: "9100"

x-service: &service
  image: hunchwork
  pull_policy: never
  environment: *environment
  depends_on:
    kafka: {condition: service_healthy}
    redis: {condition: service_healthy}
  networks: [inside]
  healthcheck:
    test: [CMD, python, -c, "import os, urllib.request as r; r.urlopen('http://127.0.0.1:' + os.environ['HUNCHWORK_PORT'] + '/readyz')"]
    interval: 10s
    timeout: 8s
    start_period: 2m
  restart: unless-stopped
  stop_grace_period: 30s
  init: true
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

services:
  gateway:
    <<: *service
    build: .
    command: [run, gateway]
    # Optional settings, such as HUNCHWORK_SECRET and those for Telegram and email. There is no default secret.
    env_file: [{path: .env, required: false}]
    networks: [inside, outside]
    # Loopback, for a TLS proxy on this machine.
    ports: ["${HUNCHWORK_PUBLISH:-127.0.0.1:8000}:8000"]
  ingest:
    <<: *service
    command: [run, ingest]
  moderation:
    <<: *service
    command: [run, moderation]
  scheduler:
    <<: *service
    command: [run, scheduler]
  modeler:
    <<: *service
    command: [run, modeler]

  kafka:
    image: apache/kafka:4.4.0
    environment:
      CLUSTER_ID: aHVuY2h3b3JrLWV2ZW50cw
      KAFKA_NODE_ID: "1"
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_LISTENERS: PLAINTEXT://:9092,CONTROLLER://localhost:9093
      KAFKA_ADVERTISED_LISTENERS: PLAINTEXT://kafka:9092
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@localhost:9093
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: "1"
      KAFKA_AUTO_CREATE_TOPICS_ENABLE: "false"
      KAFKA_LOG_DIRS: /var/lib/kafka/data
    volumes: ["events:/var/lib/kafka/data"]
    networks: [inside]
    healthcheck:
      test: [CMD, /opt/kafka/bin/kafka-broker-api-versions.sh, --bootstrap-server, "localhost:9092"]
      interval: 10s
      timeout: 15s
      start_period: 2m
    restart: unless-stopped

  redis:
    image: redis:7.4-alpine
    # Only a cache. Nothing is saved, so no erased data can linger in a file.
    command: [redis-server, --save, "", --appendonly, "no"]
    networks: [inside]
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 5s
    restart: unless-stopped

networks:
  inside: {internal: true}
  outside: {}

volumes:
  events: {}

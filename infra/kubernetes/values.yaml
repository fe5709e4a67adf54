# docs/deployment.md explains the chart. No secret goes in this file: each is a reference, {name, key}, to a Secret.

image:
  # Each image is REPOSITORY/NAME:TAG, where NAME is a worker's or `cli`.
  repository: ''
  tag: ''
  pullPolicy: IfNotPresent
  pullSecrets: []

kafka:
  brokers: []
  topicPrefix: ''
  # Also the most copies of a worker that can have work.
  partitions: 6
  # Unset, as in docs/settings.md.
  replication: null
  retentionDays: null
  tls:
    # Unset, TLS is on if SASL or a file below is.
    enabled: null
    ca: {}
    cert: {}
    key: {}
  sasl:
    # plain, scram-sha-256 or scram-sha-512
    mechanism: ''
    # A Secret with the keys `username` and `password`. `migrate`, `autoscaling` and each worker can name their own.
    secretName: ''

clickhouse:
  url: ''
  # A Secret with the keys `username` and `password`. `migrate` and each worker can name their own.
  secretName: ''

# Any other setting of docs/settings.md, such as COURSEPULSE_RETENTION_DAYS: 365.
settings: {}
# Secret ones, such as COURSEPULSE_PSEUDONYM_KEY: {name: coursepulse, key: pseudonym-key}. They are mounted as files.
secrets: {}
# PEM authorities to trust for ClickHouse, the registry and other HTTPS services.
extraCa: {}

# What every worker has, unless its entry under `workers` says otherwise. `migrate` starts from these too.
defaults:
  replicas: 1
  # With autoscaling. Never more than kafka.partitions.
  maxReplicas: 1000
  # One more copy for each such number of records that wait.
  lagThreshold: 5000
  resources:
    requests: { cpu: 1, memory: 512Mi }
    limits: { memory: 1Gi }
  kafkaSecretName: ''
  clickhouseSecretName: ''
  settings:
    # A container sees all the cores of its node, whatever it has asked for.
    COURSEPULSE_THREADS: 1
  secrets: {}
  terminationGracePeriodSeconds: 60
  podAnnotations: {}
  nodeSelector: {}
  tolerations: []
  affinity: {}

workers:
  preprocessor:
    lagThreshold: 50000
  topic-classifier: {}
  sentiment-scorer: {}
  forum-curator: {}
  knowledge-tracer:
    lagThreshold: 200000
    resources:
      requests: { memory: 1536Mi }
      limits: { memory: 2Gi }
  clickhouse-sink:
    lagThreshold: 200000

# Runs `coursepulse migrate` before each install and upgrade.
migrate:
  enabled: true
  resources:
    requests: { cpu: 100m, memory: 256Mi }

podSecurityContext:
  runAsNonRoot: true
  runAsUser: 1000
  runAsGroup: 1000
  fsGroup: 1000
  seccompProfile: { type: RuntimeDefault }

# Needs KEDA.
autoscaling:
  enabled: false
  kafkaSecretName: ''
  # Each change of size makes the group rebalance, and empties the tracer's cache.
  scaleDownAfterSeconds: 600

# These need the Prometheus operator. `labels` are those that your Prometheus selects by.
podMonitor:
  enabled: false
  labels: {}
prometheusRule:
  enabled: false
  labels: {}

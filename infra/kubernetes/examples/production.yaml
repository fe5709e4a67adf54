# A secured cluster, with a Kafka user for each worker. The Secrets must exist before `helm install`.
image: { repository: registry.example.org/coursepulse, tag: '1' }

kafka:
  brokers: [kafka-0.example.org:9093, kafka-1.example.org:9093]
  partitions: 12
  replication: 3
  retentionDays: 7
  tls:
    ca: { name: kafka-ca, key: ca.crt }
  sasl: { mechanism: scram-sha-512 }

clickhouse: { url: 'https://clickhouse.example.org:8443/coursepulse', secretName: clickhouse-worker }

settings: { COURSEPULSE_RETENTION_DAYS: 730 }
secrets:
  COURSEPULSE_PSEUDONYM_KEY: { name: coursepulse, key: pseudonym-key }

workers:
  preprocessor: { kafkaSecretName: kafka-preprocessor }
  topic-classifier: { kafkaSecretName: kafka-topic-classifier, replicas: 2 }
  sentiment-scorer: { kafkaSecretName: kafka-sentiment-scorer }
  forum-curator:
    kafkaSecretName: kafka-forum-curator
    secrets:
      COURSEPULSE_WEBHOOK_URL: { name: coursepulse, key: webhook-url }
  knowledge-tracer: { kafkaSecretName: kafka-knowledge-tracer }
  clickhouse-sink: { kafkaSecretName: kafka-clickhouse-sink, maxReplicas: 4 }

migrate: { kafkaSecretName: kafka-migrate, clickhouseSecretName: clickhouse-admin }
autoscaling: { enabled: true, kafkaSecretName: kafka-keda }
podMonitor: { enabled: true }
prometheusRule: { enabled: true }

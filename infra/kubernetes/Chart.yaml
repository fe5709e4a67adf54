apiVersion: v2
name: coursepulse
description: The coursepulse workers, for a Kafka cluster and a ClickHouse server that you run.
type: application
version: 0.1.0
kubeVersion: '>=1.27.0-0'

# Prometheus rules for the workers. The chart installs them; without it, list this file under `rule_files`.
groups:
  - name: coursepulse
    rules:
      - alert: CoursepulseWorkerDown
        expr: |
          count by (job, worker) (last_over_time(coursepulse_last_progress_timestamp_seconds[1d]))
          unless count by (job, worker) (coursepulse_last_progress_timestamp_seconds)
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: No {{ $labels.worker }} is running.
          description: Its last log line says why it ended. Records wait in Kafka until their retention ends.

      # A worker that ends between two scrapes is seen only by kube-state-metrics.
      - alert: CoursepulseWorkerRestarting
        expr: |
          (
            changes(process_start_time_seconds{worker!=""}[30m]) >= 3
            and on (job, worker) count by (job, worker) (last_over_time(coursepulse_last_progress_timestamp_seconds[30m]))
          )
          or increase(kube_pod_container_status_restarts_total{container="coursepulse"}[30m]) >= 3
        labels: { severity: critical }
        annotations:
          summary: '{{ or $labels.worker $labels.pod }} keeps restarting.'
          description: A tripped breaker, a long outage or a bad setting ends it with status 1. Its last log line says which.

      - alert: CoursepulseWorkerStalled
        expr: time() - min by (job, worker) (coursepulse_last_progress_timestamp_seconds) > 300
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: A {{ $labels.worker }} has finished nothing for ten minutes.
          description: Read its log, and run `coursepulse doctor`.

      - alert: CoursepulseFallingBehind
        expr: |
          sum by (job, worker) (coursepulse_consumer_lag) > 10000
          and sum by (job, worker) (coursepulse_consumer_lag) > sum by (job, worker) (coursepulse_consumer_lag offset 15m)
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: The lag of {{ $labels.worker }} keeps growing.
          description: Add copies, up to the number of partitions.

      - alert: CoursepulseBacklog
        expr: |
          sum by (job, worker) (coursepulse_consumer_lag) > 1000
          and sum by (job, worker) (coursepulse_consumer_lag) > 3600 * sum by (job, worker) (rate(coursepulse_records_in_total[15m]))
        for: 30m
        labels: { severity: warning }
        annotations:
          summary: '{{ $labels.worker }} is more than an hour behind.'
          description: Add copies. Records that outlive the retention of their topic are lost.

      - alert: CoursepulseRejections
        expr: |
          sum by (job, worker, topic) (increase(coursepulse_rejections_total[10m])) >= 20
          and sum by (job, worker, topic) (increase(coursepulse_rejections_total[10m]))
            > 0.05 * sum by (job, worker, topic) (increase(coursepulse_records_in_total[10m]))
        labels: { severity: warning }
        annotations:
          summary: Over 5% of {{ $labels.topic }} becomes dead letters.
          description: '`coursepulse dead-letters` gives the reasons, and replays them once they are mended.'

      - alert: CoursepulseRetrying
        expr: sum by (job, worker) (increase(coursepulse_retries_total[2m])) > 0
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: '{{ $labels.worker }} keeps waiting for a service.'
          description: Its log and `coursepulse doctor` name the service.

      - alert: CoursepulseModelsDiffer
        expr: max by (job, worker) (coursepulse_model_generation) != min by (job, worker) (coursepulse_model_generation)
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: Copies of {{ $labels.worker }} label with different models.
          description: A rollout is stuck, or a copy cannot load the active model. Read the log of the one with the lower generation.

# promtool test rules infra/prometheus/alerts.test.yml
rule_files: [../kubernetes/alerts.yml]
evaluation_interval: 1m

tests:
  - name: a healthy worker with a few bad records, a draining backlog and a quick rollout raises nothing
    interval: 1m
    input_series:
      - { series: 'coursepulse_last_progress_timestamp_seconds{worker="w"}', values: 0+60x60 }
      - { series: 'process_start_time_seconds{worker="w"}', values: 0x10 600x50 }
      - { series: 'coursepulse_consumer_lag{worker="w"}', values: 900000-10000x60 }
      - { series: 'coursepulse_records_in_total{worker="w",topic="t"}', values: 0+60000x60 }
      - { series: 'coursepulse_rejections_total{worker="w",topic="t"}', values: 0+100x60 }
      - { series: 'coursepulse_retries_total{worker="w"}', values: 0x10 5x50 }
      - { series: 'coursepulse_model_generation{worker="w",instance="a"}', values: 3x10 4x50 }
      - { series: 'coursepulse_model_generation{worker="w",instance="b"}', values: 3x15 4x45 }
      - { series: 'process_start_time_seconds{worker="not-ours"}', values: 0+60x60 }
    promql_expr_test:
      - { expr: 'last_over_time(ALERTS{alertstate="firing"}[1h])', eval_time: 60m, exp_samples: [] }

  - name: a run of garbage
    interval: 1m
    input_series:
      - { series: 'coursepulse_records_in_total{worker="w",topic="t"}', values: 0+100x10 }
      - { series: 'coursepulse_rejections_total{worker="w",topic="t"}', values: 0x8 100 200 }
    promql_expr_test:
      - expr: &firing count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 10m
        exp_samples: [{ labels: '{alertname="CoursepulseRejections"}', value: 1 }]

  - name: a tripped breaker, as the worker and as Kubernetes show it
    interval: 1m
    input_series:
      - { series: 'coursepulse_last_progress_timestamp_seconds{worker="w"}', values: 0+60x10 }
      - { series: 'process_start_time_seconds{worker="w"}', values: 0x3 240x1 360x1 480x2 }
      - {
          series: 'kube_pod_container_status_restarts_total{container="coursepulse",pod="p"}',
          values: 0+1x10,
        }
    promql_expr_test:
      - {
          expr: *firing,
          eval_time: 10m,
          exp_samples: [{ labels: '{alertname="CoursepulseWorkerRestarting"}', value: 2 }],
        }

  - name: the last copy goes away
    interval: 1m
    input_series:
      - { series: 'coursepulse_last_progress_timestamp_seconds{worker="w"}', values: 0+60x5 stale }
    promql_expr_test:
      - {
          expr: *firing,
          eval_time: 12m,
          exp_samples: [{ labels: '{alertname="CoursepulseWorkerDown"}', value: 1 }],
        }

  - name: an outage
    interval: 1m
    input_series:
      - { series: 'coursepulse_last_progress_timestamp_seconds{worker="w"}', values: 0x12 }
      - { series: 'coursepulse_retries_total{worker="w"}', values: 0+12x12 }
    promql_expr_test:
      - expr: *firing
        eval_time: 12m
        exp_samples:
          - { labels: '{alertname="CoursepulseWorkerStalled"}', value: 1 }
          - { labels: '{alertname="CoursepulseRetrying"}', value: 1 }

  - name: too few copies
    interval: 1m
    input_series:
      - { series: 'coursepulse_consumer_lag{worker="w"}', values: 500000+1000x40 }
      - { series: 'coursepulse_records_in_total{worker="w"}', values: 0+6000x40 }
    promql_expr_test:
      - expr: *firing
        eval_time: 40m
        exp_samples:
          - { labels: '{alertname="CoursepulseFallingBehind"}', value: 1 }
          - { labels: '{alertname="CoursepulseBacklog"}', value: 1 }

  - name: a copy stays on the old model
    interval: 1m
    input_series:
      - { series: 'coursepulse_model_generation{worker="w",instance="a"}', values: 4x20 }
      - { series: 'coursepulse_model_generation{worker="w",instance="b"}', values: 3x20 }
    promql_expr_test:
      - {
          expr: *firing,
          eval_time: 20m,
          exp_samples: [{ labels: '{alertname="CoursepulseModelsDiffer"}', value: 1 }],
        }

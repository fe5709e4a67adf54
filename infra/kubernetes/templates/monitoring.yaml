{{- if .Values.podMonitor.enabled }}
apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  {{- include "coursepulse.metadata" (dict "root" $ "name" "workers" "labels" .Values.podMonitor.labels) | nindent 2 }}
spec:
  selector:
    matchLabels:
      {{- include "coursepulse.selector" (dict "root" $) | nindent 6 }}
  podMetricsEndpoints:
    - { port: metrics, path: /metrics, interval: 30s }
{{- end }}
{{- if .Values.prometheusRule.enabled }}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  {{- include "coursepulse.metadata" (dict "root" $ "name" "alerts" "labels" .Values.prometheusRule.labels) | nindent 2 }}
spec:
  {{- .Files.Get "alerts.yml" | nindent 2 }}
{{- end }}

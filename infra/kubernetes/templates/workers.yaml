{{- define "coursepulse.probes" -}}
ports:
  - { name: metrics, containerPort: 9464 }
startupProbe:
  httpGet: { path: /livez, port: metrics }
  periodSeconds: 5
  timeoutSeconds: 5
  failureThreshold: 60
# A large batch can hold the main thread for seconds.
livenessProbe:
  httpGet: { path: /livez, port: metrics }
  periodSeconds: 20
  timeoutSeconds: 15
  failureThreshold: 4
readinessProbe:
  httpGet: { path: /readyz, port: metrics }
  periodSeconds: 10
  timeoutSeconds: 10
{{- end }}

{{- range $name, $values := .Values.workers }}
{{- $own := include "coursepulse.own" (dict "root" $ "own" $values) | fromYaml }}
{{- $_ := mergeOverwrite $own.settings (dict "COURSEPULSE_METRICS_PORT" "9464" "COURSEPULSE_METRICS_HOST" "0.0.0.0") }}
{{- $it := dict "root" $ "name" $name "own" $own "image" $name "container" (include "coursepulse.probes" .) }}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "coursepulse.metadata" $it | nindent 2 }}
spec:
  {{- if not $.Values.autoscaling.enabled }}
  replicas: {{ $own.replicas }}
  {{- end }}
  strategy:
    rollingUpdate: { maxUnavailable: 0, maxSurge: 25% }
  selector:
    matchLabels:
      {{- include "coursepulse.selector" $it | nindent 6 }}
  template:
    metadata:
      labels:
        {{- include "coursepulse.selector" $it | nindent 8 }}
      annotations: {{ toJson $own.podAnnotations }}
    spec:
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              {{- include "coursepulse.selector" $it | nindent 14 }}
      {{- include "coursepulse.pod" $it | nindent 6 }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  {{- include "coursepulse.metadata" $it | nindent 2 }}
spec:
  maxUnavailable: 1
  # A worker that waits for a service must not hold up the draining of a node.
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      {{- include "coursepulse.selector" $it | nindent 6 }}
{{- end }}

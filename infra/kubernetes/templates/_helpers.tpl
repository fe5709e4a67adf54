{{/* Templates that take a dict get `root`, the chart's context, `name`, a worker's or `migrate`, and `own`, its values. */}}

{{- define "coursepulse.name" -}}
{{ .root.Release.Name | trunc 36 | trimSuffix "-" }}-{{ .name }}
{{- end }}

{{- define "coursepulse.selector" -}}
app.kubernetes.io/name: coursepulse
app.kubernetes.io/instance: {{ .root.Release.Name | quote }}
{{- with .name }}
app.kubernetes.io/component: {{ . }}
{{- end }}
{{- end }}

{{- define "coursepulse.metadata" -}}
name: {{ include "coursepulse.name" . }}
namespace: {{ .root.Release.Namespace | quote }}
labels:
  {{- include "coursepulse.selector" . | nindent 2 }}
  app.kubernetes.io/managed-by: {{ .root.Release.Service }}
  {{- with .labels }}{{ toYaml . | nindent 2 }}{{ end }}
{{- end }}

{{/* A worker's or the job's values, over the defaults. */}}
{{- define "coursepulse.own" -}}
{{ mergeOverwrite (deepCopy .root.Values.defaults) (deepCopy .own) | toYaml }}
{{- end }}

{{/* `on` or `off`, by the rule that the workers follow. */}}
{{- define "coursepulse.tls" -}}
{{- $tls := .Values.kafka.tls }}
{{- if ne (empty $tls.cert) (empty $tls.key) }}{{ fail "kafka.tls.cert and kafka.tls.key go together" }}{{ end }}
{{- if kindIs "bool" $tls.enabled }}
{{- if and (not $tls.enabled) (or $tls.ca $tls.cert) }}{{ fail "kafka.tls.enabled is false, but a TLS file is set" }}{{ end }}
{{- ternary "on" "off" $tls.enabled }}
{{- else if or $tls.ca $tls.cert .Values.kafka.sasl.mechanism }}on
{{- else }}off
{{- end }}
{{- end }}

{{/* The Secret with the Kafka login, if SASL is on. */}}
{{- define "coursepulse.kafkaSecret" -}}
{{- $sasl := .root.Values.kafka.sasl }}
{{- $secret := .own.kafkaSecretName | default $sasl.secretName }}
{{- if $sasl.mechanism }}
{{- required (printf "SASL needs kafka.sasl.secretName, or a kafkaSecretName for %s" .name) $secret }}
{{- else if $secret }}{{ fail "A Kafka login needs kafka.sasl.mechanism" }}
{{- end }}
{{- end }}

{{- if .Values.autoscaling.enabled }}
{{- $kafka := .Values.kafka }}
{{- $auth := dict "root" $ "name" "autoscaling" "own" .Values.autoscaling }}
{{- $login := include "coursepulse.kafkaSecret" $auth }}
{{- $authenticated := or $login $kafka.tls.ca $kafka.tls.cert }}
{{- $mechanisms := dict "" "none" "plain" "plaintext" "scram-sha-256" "scram_sha256" "scram-sha-512" "scram_sha512" }}
{{- if $authenticated }}
apiVersion: keda.sh/v1alpha1
kind: TriggerAuthentication
metadata:
  {{- include "coursepulse.metadata" $auth | nindent 2 }}
spec:
  secretTargetRef:
    {{- with $login }}
    - { parameter: username, name: {{ quote . }}, key: username }
    - { parameter: password, name: {{ quote . }}, key: password }
    {{- end }}
    {{- range $parameter, $reference := pick $kafka.tls "ca" "cert" "key" }}
    {{- with $reference }}
    - { parameter: {{ $parameter }}, name: {{ quote .name }}, key: {{ quote .key }} }
    {{- end }}
    {{- end }}
{{- end }}

{{- $inputs := .Files.Get "inputs.yaml" | fromYaml }}
{{- range $name, $values := .Values.workers }}
{{- $own := include "coursepulse.own" (dict "root" $ "own" $values) | fromYaml }}
{{- $it := dict "root" $ "name" $name }}
{{- $most := min $own.maxReplicas $kafka.partitions }}
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  {{- include "coursepulse.metadata" $it | nindent 2 }}
spec:
  scaleTargetRef:
    name: {{ include "coursepulse.name" $it }}
  minReplicaCount: {{ min $own.replicas $most }}
  maxReplicaCount: {{ $most }}
  advanced:
    horizontalPodAutoscalerConfig:
      behavior:
        scaleDown:
          stabilizationWindowSeconds: {{ $.Values.autoscaling.scaleDownAfterSeconds }}
  triggers:
    {{- range get $inputs $name }}
    - type: kafka
      metadata:
        bootstrapServers: {{ join "," $kafka.brokers | quote }}
        consumerGroup: {{ printf "%scoursepulse.%s" $kafka.topicPrefix $name | quote }}
        topic: {{ print $kafka.topicPrefix . | quote }}
        lagThreshold: {{ int $own.lagThreshold | quote }}
        offsetResetPolicy: earliest
        version: 2.1.0 # The oldest protocol that Kafka 4 supports.
        sasl: {{ get $mechanisms $kafka.sasl.mechanism }}
        tls: {{ eq (include "coursepulse.tls" $) "on" | ternary "enable" "disable" }}
      {{- if $authenticated }}
      authenticationRef:
        name: {{ include "coursepulse.name" $auth }}
      {{- end }}
    {{- end }}
{{- end }}
{{- end }}

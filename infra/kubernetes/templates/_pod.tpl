{{/* The spec of a worker's pod or the job's. `image` names the image, and `container` is added to the container. */}}
{{- define "coursepulse.pod" -}}
{{- $values := .root.Values }}
{{- $kafka := $values.kafka }}
{{- $plain := dict
  "KAFKA_BROKERS" (join "," $kafka.brokers)
  "KAFKA_TOPIC_PREFIX" $kafka.topicPrefix
  "KAFKA_PARTITIONS" $kafka.partitions
  "KAFKA_REPLICATION" $kafka.replication
  "KAFKA_RETENTION_DAYS" $kafka.retentionDays
  "KAFKA_TLS" (include "coursepulse.tls" .root)
  "KAFKA_SASL_MECHANISM" $kafka.sasl.mechanism
  "CLICKHOUSE_URL" $values.clickhouse.url }}
{{- $plain = mergeOverwrite $plain $values.settings .own.settings }}

{{- /* Each of these variables holds the path of a file from a Secret. */}}
{{- $files := dict
  "KAFKA_TLS_CA_FILE" $kafka.tls.ca
  "KAFKA_TLS_CERT_FILE" $kafka.tls.cert
  "KAFKA_TLS_KEY_FILE" $kafka.tls.key
  "NODE_EXTRA_CA_CERTS" $values.extraCa }}
{{- $users := dict }}
{{- with include "coursepulse.kafkaSecret" . }}
{{- $_ := set $users "KAFKA_SASL_USERNAME" . }}
{{- $_ := set $files "KAFKA_SASL_PASSWORD_FILE" (dict "name" . "key" "password") }}
{{- end }}
{{- with .own.clickhouseSecretName | default $values.clickhouse.secretName }}
{{- $_ := set $users "CLICKHOUSE_USER" . }}
{{- $_ := set $files "CLICKHOUSE_PASSWORD_FILE" (dict "name" . "key" "password") }}
{{- end }}
{{- range $setting, $reference := mergeOverwrite (deepCopy $values.secrets) .own.secrets }}
{{- $_ := set $files (printf "%s_FILE" $setting) $reference }}
{{- $_ := unset $plain $setting }}
{{- end }}
{{- range $variable, $reference := $files }}
{{- if not $reference }}{{ $_ := unset $files $variable }}{{ end }}
{{- end }}
{{- if not (or $plain.CLICKHOUSE_URL $files.CLICKHOUSE_URL_FILE) }}
{{- fail "Set clickhouse.url, or secrets.CLICKHOUSE_URL" }}
{{- end -}}

automountServiceAccountToken: false
# A Service named `kafka` or `clickhouse` would otherwise add variables that look like settings.
enableServiceLinks: false
terminationGracePeriodSeconds: {{ .own.terminationGracePeriodSeconds }}
securityContext: {{ toJson $values.podSecurityContext }}
imagePullSecrets: {{ toJson $values.image.pullSecrets }}
nodeSelector: {{ toJson .own.nodeSelector }}
tolerations: {{ toJson .own.tolerations }}
affinity: {{ toJson .own.affinity }}
containers:
  - name: coursepulse
    image: {{ printf "%s/%s:%s" $values.image.repository .image $values.image.tag | quote }}
    imagePullPolicy: {{ $values.image.pullPolicy }}
    resources: {{ toJson .own.resources }}
    terminationMessagePolicy: FallbackToLogsOnError
    securityContext:
      allowPrivilegeEscalation: false
      readOnlyRootFilesystem: true
      capabilities: { drop: [ALL] }
    {{- .container | nindent 4 }}
    env:
      {{- range $setting, $value := $plain }}
      {{- if or $value (kindIs "float64" $value) (kindIs "int64" $value) }}
      {{- /* Helm would print a million as 1e+06. */}}
      - { name: {{ $setting }}, value: {{ kindIs "string" $value | ternary $value (toJson $value) | quote }} }
      {{- end }}
      {{- end }}
      {{- range $setting, $secret := $users }}
      - { name: {{ $setting }}, valueFrom: { secretKeyRef: { name: {{ quote $secret }}, key: username } } }
      {{- end }}
      {{- range $variable, $_ := $files }}
      - { name: {{ $variable }}, value: /etc/coursepulse/{{ $variable }} }
      {{- end }}
    volumeMounts:
      - { name: tmp, mountPath: /tmp }
      {{- if $files }}
      - { name: secrets, mountPath: /etc/coursepulse, readOnly: true }
      {{- end }}
volumes:
  - { name: tmp, emptyDir: {} }
  {{- if $files }}
  - name: secrets
    projected:
      defaultMode: 288 # 0440
      sources:
        {{- range $variable, $reference := $files }}
        - secret: { name: {{ quote $reference.name }}, items: [{ key: {{ quote $reference.key }}, path: {{ $variable }} }] }
        {{- end }}
  {{- end }}
{{- end }}

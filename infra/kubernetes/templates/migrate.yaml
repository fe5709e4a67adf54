{{- if .Values.migrate.enabled }}
{{- $own := include "coursepulse.own" (dict "root" $ "own" .Values.migrate) | fromYaml }}
{{- $it := dict "root" $ "name" "migrate" "own" $own "image" "cli" "container" "args: [migrate]" }}
apiVersion: batch/v1
kind: Job
metadata:
  {{- include "coursepulse.metadata" $it | nindent 2 }}
  annotations:
    helm.sh/hook: pre-install,pre-upgrade
    helm.sh/hook-delete-policy: before-hook-creation
spec:
  backoffLimit: 4
  template:
    metadata:
      labels:
        {{- include "coursepulse.selector" $it | nindent 8 }}
      annotations: {{ toJson $own.podAnnotations }}
    spec:
      restartPolicy: Never
      {{- include "coursepulse.pod" $it | nindent 6 }}
{{- end }}

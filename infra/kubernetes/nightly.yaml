apiVersion: batch/v1
kind: CronJob
metadata:
  name: nightly
spec:
  schedule: "0 2 * * *"
  timeZone: Etc/UTC
  concurrencyPolicy: Forbid
  jobTemplate:
    spec:
      activeDeadlineSeconds: 79200 # a run waits for workers for ever, and must not block the next
      backoffLimit: 4 # each try carries on from the last
      podFailurePolicy:
        rules:
          - action: FailJob # bad input, or too much of the corpus gone: a person must look
            onExitCodes: {operator: In, values: [2, 4]}
      template:
        spec:
          restartPolicy: Never
          automountServiceAccountToken: false
          securityContext: {runAsNonRoot: true, seccompProfile: {type: RuntimeDefault}}
          containers:
            - name: coordinator
              image: aspectmill-cpu
              args: [run, $(INPUT), --gc]
              env:
                - {name: GOMEMLIMIT, value: 7GiB}
              envFrom:
                - configMapRef: {name: aspectmill}
                - secretRef: {name: aspectmill}
              ports:
                - {name: metrics, containerPort: 9090}
              resources:
                requests: {cpu: "2", memory: 2Gi}
                limits: {memory: 8Gi}
              securityContext: {allowPrivilegeEscalation: false, readOnlyRootFilesystem: true, capabilities: {drop: [ALL]}}
              volumeMounts:
                - {name: tmp, mountPath: /tmp}
          volumes:
            - {name: tmp, emptyDir: {}}

# One server with no volume is enough: runs send their tasks again when it comes back empty.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: nats
spec:
  strategy: {type: Recreate} # two servers would split the fleet
  selector:
    matchLabels: {app: nats}
  template:
    metadata:
      labels: {app: nats}
    spec:
      automountServiceAccountToken: false
      securityContext: {runAsNonRoot: true, runAsUser: 65532, seccompProfile: {type: RuntimeDefault}}
      containers:
        - name: nats
          image: nats:2.15.3
          args: [--config, /etc/nats/nats.conf, --store_dir, /data, --http_port, "8222"]
          env:
            - name: TOKEN
              valueFrom:
                secretKeyRef: {name: aspectmill, key: ASPECTMILL_NATS_TOKEN}
            - {name: NATS_TOKEN, value: '"$(TOKEN)"'}
          ports:
            - {name: client, containerPort: 4222}
            - {name: monitor, containerPort: 8222}
          readinessProbe:
            httpGet: {path: /healthz, port: monitor}
          resources:
            requests: {cpu: 250m, memory: 256Mi}
            limits: {memory: 1Gi}
          securityContext: {allowPrivilegeEscalation: false, readOnlyRootFilesystem: true, capabilities: {drop: [ALL]}}
          volumeMounts:
            - {name: config, mountPath: /etc/nats}
            - {name: data, mountPath: /data}
      volumes:
        - {name: config, configMap: {name: nats}}
        - {name: data, emptyDir: {}}
---
apiVersion: v1
kind: Service
metadata:
  name: nats
spec:
  selector: {app: nats}
  ports:
    - {name: client, port: 4222}
    - {name: monitor, port: 8222} # for KEDA

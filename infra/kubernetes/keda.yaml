# A worker for each lagThreshold tasks that wait or are in hand, and none between runs.
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: cpu-worker
spec:
  scaleTargetRef: {name: cpu-worker}
  minReplicaCount: 0
  maxReplicaCount: 32
  pollingInterval: 10
  cooldownPeriod: 600 # longer than the gaps between a run's stages
  triggers:
    - type: nats-jetstream
      metadata:
        natsServerMonitoringEndpoint: nats.aspectmill.svc:8222
        account: $G
        stream: ASPECTMILL
        consumer: cpu
        lagThreshold: "32"
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: gpu-worker
spec:
  scaleTargetRef: {name: gpu-worker}
  minReplicaCount: 0
  maxReplicaCount: 4
  pollingInterval: 10
  cooldownPeriod: 600 # longer than the gaps between a run's stages
  triggers:
    - type: nats-jetstream
      metadata:
        natsServerMonitoringEndpoint: nats.aspectmill.svc:8222
        account: $G
        stream: ASPECTMILL
        consumer: gpu
        lagThreshold: "512"

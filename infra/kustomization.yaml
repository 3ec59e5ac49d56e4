# kubectl apply -k infra, after making the secret that docs/cluster.md describes.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: aspectmill

resources:
  - kubernetes/nats.yaml
  - kubernetes/workers.yaml
  - kubernetes/nightly.yaml
  - kubernetes/keda.yaml # without KEDA, drop this line and give the workers replicas

images:
  - {name: aspectmill-cpu, newName: registry.example.com/aspectmill, newTag: cpu}
  - {name: aspectmill-cuda, newName: registry.example.com/aspectmill, newTag: cuda}

configMapGenerator:
  - name: nats
    files: [nats.conf]
  - name: aspectmill # any flag can be set here
    literals:
      - INPUT=s3://lake/reviews/
      - ASPECTMILL_OUT=s3://lake/mined
      - ASPECTMILL_STORE=s3://lake/mined
      - ASPECTMILL_NATS=nats://nats:4222
      - ASPECTMILL_METRICS=:9090
      - ASPECTMILL_LOG_FORMAT=json

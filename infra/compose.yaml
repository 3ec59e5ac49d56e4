# A cluster on one host. infra/secrets.sh makes the .env that this file needs; see docs/cluster.md.
name: aspectmill

x-aspectmill: &aspectmill
  image: aspectmill:cpu
  build: {context: .., dockerfile: infra/Dockerfile, target: cpu}
  environment:
    ASPECTMILL_NATS: nats://nats:4222
    ASPECTMILL_NATS_TOKEN: ${ASPECTMILL_NATS_TOKEN:?run infra/secrets.sh}
    ASPECTMILL_STORE: s3://lake
    AWS_ENDPOINT_URL: http://minio:9000
    AWS_ACCESS_KEY_ID: ${AWS_ACCESS_KEY_ID:?run infra/secrets.sh}
    AWS_SECRET_ACCESS_KEY: ${AWS_SECRET_ACCESS_KEY:?run infra/secrets.sh}
  depends_on: [nats, minio]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

x-worker: &worker
  <<: *aspectmill
  restart: unless-stopped
  stop_grace_period: 5m

services:
  nats:
    image: nats:2.15.3
    command: [--config, /etc/nats.conf, --store_dir, /data]
    environment:
      NATS_TOKEN: '"${ASPECTMILL_NATS_TOKEN:?run infra/secrets.sh}"'
    user: "65532:65532"
    volumes: ["./nats.conf:/etc/nats.conf:ro"]
    tmpfs: ["/data:mode=1777"]
    ports: ["127.0.0.1:4222:4222"]
    restart: unless-stopped

  minio:
    image: ${MINIO_IMAGE:-quay.io/minio/minio:RELEASE.2025-09-07T16-13-09Z}
    entrypoint: [sh, -c, "mkdir -p /data/lake && exec minio server /data"] # a folder there is a bucket
    environment:
      MINIO_ROOT_USER: ${AWS_ACCESS_KEY_ID:?run infra/secrets.sh}
      MINIO_ROOT_PASSWORD: ${AWS_SECRET_ACCESS_KEY:?run infra/secrets.sh}
      MINIO_BROWSER: "off"
      MINIO_UPDATE: "off"
    volumes: ["lake:/data"]
    ports: ["127.0.0.1:9000:9000"]
    restart: unless-stopped

  cpu-worker:
    <<: *worker
    command: [worker, --role, cpu, --workers, "2"]
    scale: 2

  # The gpu role's work, on the processor.
  onnx-worker:
    <<: *worker
    command: [worker, --role, gpu]

  cuda-worker:
    <<: *worker
    profiles: [gpu]
    image: aspectmill:cuda
    build: {context: .., dockerfile: infra/Dockerfile, target: cuda}
    command: [worker, --role, gpu]
    deploy:
      resources:
        reservations:
          devices: [{driver: nvidia, count: 1, capabilities: [gpu]}]

  # For `docker compose run`.
  aspectmill:
    <<: *aspectmill
    profiles: [tools]

volumes:
  lake:

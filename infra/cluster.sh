#!/usr/bin/env bash
# Runs the layout of compose.yaml as plain processes on loopback, until Ctrl-C.
set -euo pipefail
cd "$(dirname "$0")/.."
dir=$PWD/.tools/cluster nats_port=${NATS_PORT:-4222} s3_port=${S3_PORT:-9000}
command -v minio > /dev/null || { echo "minio is not on PATH; conda-forge has it as minio-server" >&2; exit 1; }
nats_server=$(go tool -n nats-server)

infra/secrets.sh
umask 077
mkdir -p "$dir/minio/lake" # a folder there is a bucket
sed 's/^/export /' infra/.env - > "$dir/env" << END
ASPECTMILL_NATS=nats://127.0.0.1:$nats_port
ASPECTMILL_STORE=s3://lake
AWS_ENDPOINT_URL=http://127.0.0.1:$s3_port
AWS_ENDPOINT_URL_S3=
AWS_SESSION_TOKEN=
END
# shellcheck source=/dev/null
source "$dir/env"

trap 'jobs -p | xargs kill 2> /dev/null; wait' EXIT
trap 'exit 0' INT TERM
NATS_TOKEN="\"$ASPECTMILL_NATS_TOKEN\"" \
  "$nats_server" --config infra/nats.conf --addr 127.0.0.1 --port "$nats_port" --store_dir "$dir/nats" --log "$dir/nats.log" &
MINIO_ROOT_USER=$AWS_ACCESS_KEY_ID MINIO_ROOT_PASSWORD=$AWS_SECRET_ACCESS_KEY MINIO_BROWSER=off MINIO_UPDATE=off \
  minio server --quiet --address "127.0.0.1:$s3_port" --certs-dir "$dir/certs" "$dir/minio" &
for role in cpu cpu gpu; do
  bin/aspectmill worker --role $role &
done

cat << END

In another shell:
  source .tools/cluster/env
  bin/aspectmill run reviews.csv --out s3://lake/mined

END
wait

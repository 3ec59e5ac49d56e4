#!/bin/sh
# Writes random secrets to infra/.env, unless it exists. Compose and cluster.sh read them there.
set -eu
file=$(dirname "$0")/.env
[ -e "$file" ] && exit
umask 077
for name in ASPECTMILL_NATS_TOKEN AWS_ACCESS_KEY_ID AWS_SECRET_ACCESS_KEY; do
  echo "$name=$(od -An -N16 -tx1 /dev/urandom | tr -d ' \n')"
done > "$file"

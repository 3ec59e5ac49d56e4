version: "3"

vars:
  PEERS: '{{.PEERS | default ".tools/peers"}}'

tasks:
  default:
    cmds: [task --list]
    silent: true

  build:
    desc: Build bin/aspectmill
    cmds: [go build -o bin/aspectmill ./cmd/aspectmill]

  demo:
    desc: Run the whole job on generated reviews
    cmds: [go run ./cmd/aspectmill demo]

  test:
    desc: Run every test; those that need MinIO or Chromium skip without them
    cmds: [go test ./...]

  lint:
    desc: Lint the Go, and the Python in bench/
    cmds:
      - golangci-lint run
      - ruff check bench
      - ruff format --check bench
      - mypy --strict --ignore-missing-imports bench

  peers:
    desc: Install spaCy, gensim and pyarrow for the benchmarks, with micromamba
    cmds: ["micromamba create -y -q -p {{.PEERS}} -c conda-forge python=3.12 spacy spacy-model-en_core_web_sm click gensim pyarrow"]
    status: ["test -x {{.PEERS}}/bin/python"]

  bench:
    desc: "Time aspectmill beside its peers: task bench CORPUS=reviews.jsonl.gz [ONLY=rules,ingest]"
    deps: [build, peers]
    requires:
      vars: [CORPUS]
    cmds:
      - bin/aspectmill setup > /dev/null
      - go run ./bench/compare -corpus {{shellQuote .CORPUS}} -python {{.PEERS}}/bin/python -only={{.ONLY}}

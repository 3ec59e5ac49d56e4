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

  dist:
    desc: Build a release archive for this platform, in dist/
    vars:
      NAME: 'aspectmill_{{OS}}_{{ARCH}}'
      DIR: 'dist/{{.NAME}}'
    cmds:
      - rm -rf {{.DIR}} && mkdir -p {{.DIR}}/completions
      - go build -trimpath -o {{.DIR}}/aspectmill ./cmd/aspectmill
      - for: [bash, zsh, fish]
        cmd: '{{.DIR}}/aspectmill completion {{.ITEM}} > {{.DIR}}/completions/aspectmill.{{.ITEM}}'
      - cp -R README.md CHANGELOG.md LICENSE NOTICE docs {{.DIR}}
      - infra/licences.sh {{.DIR}}/licences
      - tar -czf {{.DIR}}.tar.gz -C dist {{.NAME}}

  wheel:
    desc: Build a Python wheel that holds the binary, for this platform, in dist/
    cmds:
      - rm -f dist/aspectmill-*.whl
      - python3 -m pip wheel --quiet --no-deps --wheel-dir dist ./python

  python:
    desc: Install the wheel in .tools/python, then lint and test the Python package
    deps: [wheel]
    vars:
      BIN: .tools/python/bin
    cmds:
      - test -x {{.BIN}}/pip || python3 -m venv .tools/python
      - '{{.BIN}}/pip install --quiet dist/aspectmill-*.whl pandas polars pytest mypy ruff'
      - '{{.BIN}}/pip install --quiet --force-reinstall --no-deps dist/aspectmill-*.whl'
      - '{{.BIN}}/ruff check python'
      - '{{.BIN}}/ruff format --check python'
      - '{{.BIN}}/mypy --config-file python/pyproject.toml python/src python/tests python/hatch_build.py'
      - '{{.BIN}}/pytest -q python'

  demo:
    desc: Run the whole job on generated reviews
    cmds: [go run ./cmd/aspectmill demo]

  screenshots:
    desc: "Renew the pictures in docs/ from a run, with Chromium and jq: task screenshots OUT=out"
    deps: [build]
    requires:
      vars: [OUT]
    cmds: ["infra/screenshots.sh {{shellQuote .OUT}}"]

  test:
    desc: Run every test; those that need MinIO or Chromium skip without them
    cmds: [go test ./...]

  lint:
    desc: Lint the Go, and the Python in bench/
    cmds:
      - golangci-lint run
      - ruff check bench
      - ruff format --check bench
      - mypy --strict --ignore-missing-imports --allow-subclassing-any --allow-untyped-decorators bench # the peers need not be installed

  cluster:
    desc: Start NATS, MinIO and three workers on loopback, until Ctrl-C
    deps: [build]
    cmds: [infra/cluster.sh]

  soak:
    desc: "Kill, pause and starve a real cluster at random: task soak [FAULTS=200] [SEED=1]"
    env: {ASPECTMILL_TEST_ALL: 1}
    cmds:
      - go test ./infra/clustertest -count 1 -timeout 0 -v -run TestSoak -faults {{.FAULTS | default 200}} -seed {{.SEED | default 1}}

  histories:
    desc: "Play random nights against a plain map of reviews: task histories [COUNT=2000] [SEED=1]"
    cmds:
      - '[ -d /dev/shm ] && export TMPDIR=/dev/shm; go test ./coordinator -count 1 -timeout 0 -run TestRandomHistories -histories {{.COUNT | default 2000}} -seed {{.SEED | default 1}}'

  bench-explorer:
    desc: Time the explorer on a million made-up reviews
    cmds: ["go test ./results/explorer -timeout 0 -run '^$' -bench . -benchtime 1x"]

  bench-cluster:
    desc: Measure how the work scales over real and simulated workers
    cmds: ["go test ./workers/dispatch ./infra/clustertest -p 1 -timeout 0 -run '^$' -bench . -benchtime 1x"]

  infra:
    desc: Check infra/ with hadolint, shellcheck, docker-compose, kustomize and kubernetes-validate
    env: {ASPECTMILL_NATS_TOKEN: unused, AWS_ACCESS_KEY_ID: unused, AWS_SECRET_ACCESS_KEY: unused}
    cmds:
      - hadolint infra/Dockerfile
      - shellcheck infra/*.sh
      - docker-compose --file infra/compose.yaml --profile '*' config --quiet
      - mkdir -p .tools && kustomize build infra --output .tools/kubernetes.yaml
      - kubernetes-validate --strict .tools/kubernetes.yaml

  peers:
    desc: Install spaCy, gensim, pyarrow, PyTorch and BERTopic for the benchmarks, with micromamba
    cmds:
      - micromamba create -y -q -p {{.PEERS}} -c conda-forge python=3.12 pip spacy spacy-model-en_core_web_sm click gensim pyarrow pytorch-cpu
      - "{{.PEERS}}/bin/pip install -q bertopic"
    status: ["test -d {{.PEERS}}/lib/python3.12/site-packages/bertopic"]

  bench:
    desc: "Time aspectmill beside its peers: task bench CORPUS=reviews.jsonl.gz [ONLY=rules,ingest]"
    deps: [build, peers]
    requires:
      vars: [CORPUS]
    cmds:
      - bin/aspectmill setup > /dev/null
      - go run ./bench/compare -corpus {{shellQuote .CORPUS}} -python {{.PEERS}}/bin/python -only={{.ONLY}}

  card-counts:
    desc: "Count what the encode stage asks of a card, with no card: task card-counts CORPUS=reviews.jsonl.gz STUBS=folder"
    deps: [build]
    requires:
      vars: [CORPUS, STUBS]
    cmds:
      - python3 bench/card_counts.py bin/aspectmill {{shellQuote .CORPUS}} {{shellQuote .STUBS}}

  gpu-check:
    desc: "Pack all that a GPU host with no network needs to check CUDA: task gpu-check CORPUS=reviews.jsonl.gz"
    requires:
      vars: [CORPUS]
    vars:
      PACK: dist/gpu-check
    cmds:
      - rm -rf {{.PACK}}/corpus && mkdir -p {{.PACK}}/corpus
      - cp {{shellQuote .CORPUS}} {{.PACK}}/corpus/
      - cp bench/gpu_check.py bench/encoder_torch.py {{.PACK}}/
      - go build -o {{.PACK}}/ ./cmd/aspectmill ./bench/encoder
      - for: [cpu, cuda]
        cmd: XDG_CACHE_HOME="$PWD/{{.PACK}}/cache" {{.PACK}}/aspectmill setup --device {{.ITEM}}
      - echo "Copy {{.PACK}} to the GPU host, and there run 'python gpu_check.py'"

version: "3"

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

# The passwords and any other settings go in .env; see docs/install.md.
name: milbench

x-milbench: &milbench
  image: milbench
  pull_policy: never
  init: true
  restart: unless-stopped
  stop_grace_period: 1m
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  env_file: .env
  environment:
    DATABASE_URL: postgres://milbench:${POSTGRES_PASSWORD:?Set it in .env}@database/milbench
    MILBENCH_SECRET: ${MILBENCH_SECRET:?Set it in .env}
  volumes: ["data:/var/lib/milbench"]

services:
  web:
    <<: *milbench
    build:
      context: .
      args:
        BUNDLE_OPTIONS: ${BUNDLE_OPTIONS:-}
    ports: ["127.0.0.1:${PORT:-3000}:${PORT:-3000}"]
    depends_on:
      database: { condition: service_healthy }

  worker:
    <<: *milbench
    command: [milbench, worker]
    scale: 2
    depends_on:
      web: { condition: service_healthy }
    healthcheck:
      # It listens on no port, so this looks for its open connection to port 5432.
      test: [CMD, grep, -qs, ":1538 01 ", /proc/net/tcp, /proc/net/tcp6]
      start_period: 1m

  database:
    image: postgres:18-bookworm
    user: postgres
    restart: unless-stopped
    shm_size: 1g
    # Failed statements would put questions in the log.
    command: [postgres, -c, max_connections=200, -c, log_min_messages=log, -c, log_min_error_statement=panic]
    environment:
      POSTGRES_USER: milbench
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set it in .env}
    volumes: ["database:/var/lib/postgresql"]
    healthcheck:
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, milbench]
      interval: 5s
      start_period: 1m

volumes:
  data:
  database:

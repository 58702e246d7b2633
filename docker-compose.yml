# Melonpit on Postgres, at http://localhost:8080. For HTTPS, set MELONPIT_DOMAIN in a .env file. See docs/hosts/docker.md.
name: melonpit

# What every Melonpit server here has.
x-server: &server
  build: .
  restart: unless-stopped
  volumes:
    - data:/data
  healthcheck:
    test: [CMD, melonpit, health]
    interval: 10s
    timeout: 5s
    start_period: 30s
  stop_grace_period: 30s
  # Each player takes a file.
  ulimits: &open-files
    nofile: 65536
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

services:
  melonpit:
    <<: *server
    extends:
      file: docker-compose.ports.yml
      # `https` if there is a domain, and otherwise `http`.
      service: http${MELONPIT_DOMAIN:+s}
    environment: &settings
      MELONPIT_DATABASE: postgres://melonpit@postgres:5432/melonpit
      MELONPIT_TABLES: /data/tables
      MELONPIT_BACKUPS: /data/backups
      MELONPIT_BACKUP_EVERY: ${MELONPIT_BACKUP_EVERY:-1d}
      MELONPIT_BACKUPS_KEPT: ${MELONPIT_BACKUPS_KEPT:-14}
      MELONPIT_PUBLIC_URL: ${MELONPIT_PUBLIC_URL:-}
      MELONPIT_BASE_PATH: ${MELONPIT_BASE_PATH:-}
      MELONPIT_TRUSTED_PROXIES: ${MELONPIT_TRUSTED_PROXIES:-}
      MELONPIT_PUSH_ORIGINS: ${MELONPIT_PUSH_ORIGINS:-}
      # Outside the URL, so that a password needs no escaping.
      PGPASSWORD: ${POSTGRES_PASSWORD:-melonpit}
    depends_on:
      postgres:
        condition: service_healthy

  # No port is published, so only the services in this file can reach it.
  postgres:
    image: postgres:17-bookworm
    restart: unless-stopped
    environment:
      POSTGRES_USER: melonpit
      POSTGRES_DB: melonpit
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:-melonpit}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, because the image first runs a temporary server that listens only on a Unix socket.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=melonpit, --dbname=melonpit]
      interval: 2s
      timeout: 5s
      retries: 30

  # In place of `melonpit`: `docker compose up -d proxy` gives two nodes at http://localhost:8090. See docs/hosts/nodes.md.
  # To stop them, name their profile: `docker compose --profile nodes down`.
  node-1: &node
    <<: *server
    profiles: [nodes]
    environment:
      <<: *settings
      MELONPIT_PUBLISHED_AT: ${MELONPIT_NODES_PORT:-8090}
      MELONPIT_NATS: nats://nats:4222
      # No port is published, so only the proxy can reach a node.
      MELONPIT_TRUSTED_PROXIES: ${MELONPIT_TRUSTED_PROXIES:-172.16.0.0/12,192.168.0.0/16}
    depends_on:
      postgres:
        condition: service_healthy
      nats:
        condition: service_started

  node-2: *node

  nats:
    image: nats:2
    profiles: [nodes]
    restart: unless-stopped

  proxy:
    image: nginx:stable-alpine
    profiles: [nodes]
    restart: unless-stopped
    ports:
      - "${MELONPIT_NODES_PORT:-8090}:8080"
    volumes:
      - ./examples/nginx-nodes.conf:/etc/nginx/nginx.conf:ro
    ulimits: *open-files
    depends_on:
      node-1:
        condition: service_healthy
      node-2:
        condition: service_healthy

volumes:
  data:
  postgres:

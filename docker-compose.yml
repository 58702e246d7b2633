# Melonpit on Postgres, at http://localhost:8080. docs/hosting.md lists what can be set in a .env file.
name: melonpit

services:
  melonpit:
    build: .
    restart: unless-stopped
    ports:
      - "${MELONPIT_PORT:-8080}:8080"
    environment:
      MELONPIT_LISTEN: 0.0.0.0:8080
      MELONPIT_DATABASE: postgres://melonpit@postgres:5432/melonpit
      MELONPIT_TABLES: /data/tables
      MELONPIT_PUBLIC_URL: ${MELONPIT_PUBLIC_URL:-}
      MELONPIT_BASE_PATH: ${MELONPIT_BASE_PATH:-}
      MELONPIT_TRUSTED_PROXIES: ${MELONPIT_TRUSTED_PROXIES:-}
      # Outside the URL, so that a password needs no escaping.
      PGPASSWORD: ${POSTGRES_PASSWORD:-melonpit}
    volumes:
      - data:/data
    depends_on:
      postgres:
        condition: service_healthy
    healthcheck:
      test: [CMD, melonpit, health]
      interval: 10s
      timeout: 5s
      start_period: 30s
    stop_grace_period: 30s
    read_only: true
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]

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

volumes:
  data:
  postgres:

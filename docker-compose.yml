services:
  app:
    build: .
    init: true
    restart: unless-stopped
    stop_grace_period: 60s
    depends_on:
      postgres:
        condition: service_healthy
    ports:
      # Loopback only: put a TLS proxy in front.
      - "127.0.0.1:3000:3000"
    environment:
      DATABASE_URL: postgres://reviewgraph@postgres/reviewgraph
      # Apart from the URL, so that the password may hold any character.
      PGPASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in .env}
      # With these empty, the app leads through setup and saves them in its volume.
      APP_ID: ${APP_ID:-}
      PRIVATE_KEY: ${PRIVATE_KEY:-}
      WEBHOOK_SECRET: ${WEBHOOK_SECRET:-}
      GITHUB_CLIENT_ID: ${GITHUB_CLIENT_ID:-}
      GITHUB_CLIENT_SECRET: ${GITHUB_CLIENT_SECRET:-}
      PUBLIC_URL: ${PUBLIC_URL:-}
      GHE_HOST: ${GHE_HOST:-}
      GHE_PROTOCOL: ${GHE_PROTOCOL:-}
      HTTPS_PROXY: ${HTTPS_PROXY:-}
      HTTP_PROXY: ${HTTP_PROXY:-}
      NO_PROXY: ${NO_PROXY:-}
      # The variable names a file on the host, which is mounted below.
      NODE_EXTRA_CA_CERTS: ${NODE_EXTRA_CA_CERTS:+/etc/reviewgraph/authorities.pem}
      WEBHOOK_PATH: ${WEBHOOK_PATH:-}
      WEBHOOK_PROXY_URL: ${WEBHOOK_PROXY_URL:-}
      METRICS_TOKEN: ${METRICS_TOKEN:-}
      API_TOKEN: ${API_TOKEN:-}
      LOG_LEVEL: ${LOG_LEVEL:-}
    volumes:
      - app-data:/data
      - type: bind
        source: ${NODE_EXTRA_CA_CERTS:-/dev/null}
        target: /etc/reviewgraph/authorities.pem
        read_only: true

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: reviewgraph
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in .env}
    healthcheck:
      # Over TCP, since the socket also answers while the first start is still setting up.
      test: ["CMD", "pg_isready", "--host=127.0.0.1", "--username=reviewgraph"]
      interval: 5s
      timeout: 5s
      retries: 12
    volumes:
      - postgres-data:/var/lib/postgresql/data

volumes:
  app-data:
  postgres-data:

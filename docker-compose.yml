x-recount: &recount
  build: .
  init: true
  restart: unless-stopped
  environment:
    RECOUNT_DATABASE_URL: postgresql://recount@db/recount
    # Apart from the URL, so that a password may hold any character.
    PGPASSWORD: &password ${RECOUNT_DB_PASSWORD:?Put RECOUNT_DB_PASSWORD=<a long random password> into .env}
    RECOUNT_PUBLIC_URL: ${RECOUNT_PUBLIC_URL:-}
  depends_on:
    db:
      condition: service_healthy

services:
  db:
    image: postgres:17
    restart: unless-stopped
    # A failed statement can hold transcript text, which must stay out of the log.
    command: postgres -c log_min_error_statement=panic -c log_error_verbosity=terse -c jit=off
    environment:
      POSTGRES_USER: recount
      POSTGRES_PASSWORD: *password
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      test: pg_isready --host 127.0.0.1 --username recount
      interval: 3s
      retries: 20

  web:
    <<: *recount
    command: recount serve --host 0.0.0.0 --no-worker
    ports:
      - 127.0.0.1:8000:8000

  worker:
    <<: *recount
    command: recount worker
    healthcheck:
      disable: true

volumes:
  database:

# Stillroom on Qdrant. From this folder:
#   export STILLROOM_KEY=$(openssl rand -hex 24) && docker compose up --build
name: stillroom

services:
  stillroom:
    build:
      context: ../../../..
      dockerfile: plugins/apps/server/deploy/Dockerfile
    ports: ["127.0.0.1:8080:8080"]
    environment:
      STILLROOM_CONFIG: /etc/stillroom.toml
    configs:
      - { source: config, target: /etc/stillroom.toml }
      - { source: keys, target: /run/secrets/keys.toml }
    depends_on: [qdrant]
    cap_drop: [ALL]
    restart: unless-stopped

  qdrant:
    image: qdrant/qdrant:latest
    environment:
      QDRANT__TELEMETRY_DISABLED: "true"
    volumes: ["qdrant:/qdrant/storage"]
    restart: unless-stopped

configs:
  config:
    content: |
      [store]
      use = "qdrant"
      url = "http://qdrant:6333"
  keys:
    content: |
      [[key]]
      name = "owner"
      secret = "${STILLROOM_KEY:?set it to a secret of 16 characters or more}"
      spaces = ["*"]
      access = "write"

volumes:
  qdrant:

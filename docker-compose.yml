# A shared lab server: Neo4j with Graph Data Science, and the dashboard. See docs/server.md.
#
#   export PPIKB_NEO4J_PASSWORD=$(openssl rand -hex 16)
#   docker compose up --detach
#
# The ports are published on loopback only: colleagues come in through SSH or a reverse proxy.
services:
  neo4j:
    image: neo4j:5.26.30-community # the private server's version (kb/server/manifest.tsv)
    restart: unless-stopped
    ports:
      - "127.0.0.1:7687:7687"
    environment:
      NEO4J_AUTH: "neo4j/${PPIKB_NEO4J_PASSWORD:?choose a password of 8 or more characters, without a slash}"
      NEO4J_PLUGINS: '["graph-data-science"]'
      NEO4J_server_memory_heap_max__size: "${PPIKB_HEAP:-4g}"
      NEO4J_server_memory_pagecache_size: 2g
      NEO4J_server_http_enabled: "false"
      # The same limits as the private server's (kb/server/neo4j.conf).
      NEO4J_dbms_usage__report_enabled: "false"
      NEO4J_client_allow__telemetry: "false"
      NEO4J_server_bolt_telemetry_enabled: "false"
      NEO4J_dbms_security_allow__csv__import__from__file__urls: "false"
      NEO4J_internal_dbms_cypher__ip__blocklist: "0.0.0.0/0,::/0"
      NEO4J_dbms_security_procedures_unrestricted: "gds.*"
      NEO4J_dbms_security_procedures_allowlist: "gds.version,gds.util.*,gds.graph.project*,gds.graph.drop,gds.graph.list,gds.graph.exists,gds.*.stream,gds.debug.*,gds.license.*,gds.isLicensed,gds.listProgress"
    volumes:
      - graph:/data
    healthcheck:
      # The image downloads Graph Data Science as it starts, and goes on without it if that fails.
      # The password goes through the environment, since `ps` shows arguments to everyone.
      test:
        - CMD-SHELL
        - NEO4J_USERNAME=neo4j NEO4J_PASSWORD="$${NEO4J_AUTH#neo4j/}" cypher-shell "RETURN gds.version()"
      interval: 15s
      timeout: 30s
      retries: 20

  dashboard:
    build: .
    restart: unless-stopped
    depends_on:
      neo4j:
        condition: service_healthy
    ports:
      - "127.0.0.1:8501:8501"
    environment:
      PPIKB_NEO4J_URI: bolt://neo4j:7687
      PPIKB_NEO4J_USER: neo4j
      PPIKB_NEO4J_PASSWORD: "${PPIKB_NEO4J_PASSWORD:?choose a password of 8 or more characters, without a slash}"
    volumes:
      - cache:/home/ppikb/.cache

volumes:
  graph:
  cache:

# The ports of docker-compose.yml's `melonpit`, which extends one of these two.
services:
  http:
    ports:
      - "${MELONPIT_PORT:-8080}:8080"
    environment:
      MELONPIT_LISTEN: 0.0.0.0:8080
      MELONPIT_PUBLISHED_AT: ${MELONPIT_PORT:-8080}

  https:
    ports:
      - "80:80"
      - "443:443"
    environment:
      MELONPIT_DOMAIN: ${MELONPIT_DOMAIN:-}
      MELONPIT_LISTEN: 0.0.0.0:443
      MELONPIT_REDIRECT_LISTEN: 0.0.0.0:80
    # The server isn't root. This covers only the container's own network.
    sysctls:
      net.ipv4.ip_unprivileged_port_start: 80

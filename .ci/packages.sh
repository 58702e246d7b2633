# shellcheck shell=bash

# Installs Debian's packages, if this is root and any is missing.
install_packages() {
  if ((EUID == 0)) && ! dpkg --status "$@" >/dev/null 2>&1; then
    apt-get update -qq
    DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "$@" >/dev/null
  fi
}

# shellcheck shell=bash
# What the guest's two parts share. Each defines `logs`.
export PATH=/usr/sbin:/usr/bin HOME=/root CURL_CA_BUNDLE=/acme/root.pem
DOMAIN=games.test

# Runs each step that is named after the title, and prints a verdict.
check() {
  local step failed=()
  for step in "${@:2}"; do
    if "$step" >/run/step.log 2>&1; then
      echo "ok: $step (at $SECONDS s)"
    else
      echo "failed: $step"
      failed+=("$step")
      tail -20 /run/step.log
      logs
    fi
  done
  echo "verdict on $1: ${failed[*]:-all hold}"
}

soon() { for _ in {1..90}; do "$@" && return; sleep 2; done; false; }

# Reports what was found, if it isn't what was wanted.
same() { [[ $1 == "$2" ]] || ! echo "wanted '$2', found '$1'"; }

get() { curl -fsS --max-time 60 "$@"; }

# Opens a room at this site, and waits for its bot to move.
play() {
  local api=$1/api/v1 token
  token=$(soon get "$api/guests" -d '{}' | jq -r .token)
  room=$(get "$api/rooms" -H "Authorization: Bearer $token" -d '{"game": "kalah", "seat": 1, "bot": 1}' | jq -r .id)
  soon has_a_move "$1"
}

has_a_move() { get "$1/api/v1/matches/$room" | jq -e '.moves[0]'; }

open_files() { awk '/Max open files/ { print $4 }' "/proc/$1/limits"; }

redirects() { same "$(get -o /dev/null -w '%{redirect_url}' "http://$DOMAIN/lobby")" "https://$DOMAIN/lobby"; }

# A certificate authority on this address of the guest, which checks the domain's real ports.
start_pebble() {
  mkdir -p /acme
  echo "127.0.0.1 localhost $DOMAIN" >/etc/hosts
  openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=pebble -keyout /acme/key.pem \
    -out /acme/root.pem -addext basicConstraints=CA:FALSE -addext "subjectAltName=IP:$1" || return
  cp /acme/root.pem /acme/pebble.pem
  jq -n --arg ip "$1" '{pebble: {listenAddress: "\($ip):14000", managementListenAddress: "\($ip):15000",
    certificate: "/acme/pebble.pem", privateKey: "/acme/key.pem", httpPort: 80, tlsPort: 443}}' >/acme/pebble.json
  PEBBLE_VA_NOSLEEP=1 PEBBLE_WFE_NONCEREJECT=0 pebble -config /acme/pebble.json >/acme/log 2>&1 &
  pebble=$!
  soon get "https://$1:15000/roots/0" -o /acme/issuer.pem && cat /acme/issuer.pem >>/acme/root.pem
}

stop_pebble() { kill "$pebble"; }

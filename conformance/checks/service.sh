# shellcheck shell=bash disable=SC2154 # here, cache, launcher and request come from the other files
# The check of `sluice serve`, called from Go as Curio calls it.

start_seconds=600

# Starts a node on a socket in the scratch folder. It is stopped when the case ends.
start_node() {
  local deadline=$((SECONDS + start_seconds))
  "$launcher" serve --listen "unix://$PWD/socket" --params "$cache/params" --data-dir "$PWD/data" \
    --allow-test-params &
  node=$!
  trap 'kill "$node" && wait "$node" || true' EXIT
  until [[ -S socket ]]; do
    kill -0 "$node"
    ((SECONDS < deadline))
    sleep 1
  done
}

ask_for_proof() {
  load_request "$1"
  ./caller --addr "unix://$PWD/socket" --out "$1.proof" "${request[@]}"
  official_verify "$1" "$1.proof"
}

# Sends every request whose name starts with $1 at once. The WindowPoSt ones share request ids
# while they differ in content, as Curio's do. Curio never puts several partitions in one call.
check_grpc() {
  local name caller callers=()
  seeded_params "$1"
  go -C "$here/caller" build -o "$PWD/caller" .
  start_node
  for name in $(provable_requests | grep "^$1" | grep -v -e -multi); do
    ask_for_proof "$name" &
    callers+=($!)
  done
  for caller in "${callers[@]}"; do
    wait "$caller"
  done
}

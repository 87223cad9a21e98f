# shellcheck shell=bash
# The official side: the oracle, its cached outputs, and the checks that need no Java.

here=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
# shellcheck source=conformance/checks/requests.sh
source "$here/checks/requests.sh"
cache=$(realpath -m "${SLUICE_CONFORMANCE_CACHE:-$here/../build/conformance}")
CARGO_TARGET_DIR=$(realpath -m "${CARGO_TARGET_DIR:-$here/target}")
export CARGO_TARGET_DIR

oracle() { "$CARGO_TARGET_DIR/release/oracle" "$@"; }

circuits() { printf '%s\n' {porep,snap,wpost,winning}-{2k,8m,512m,32g,64g}; }

parameter_circuits() { printf '%s\n' {wpost,winning,snap,porep}-2k; }

# cached FILE COMMAND...: keeps the command's output in FILE, and runs it only if FILE is missing.
cached() {
  local file=$1
  shift
  if [[ ! -f $file ]]; then
    "$@" >"$file.partial"
    mv "$file.partial" "$file"
  fi
}

# Has bellperson make a circuit's seed-1 parameters in $cache/official.
official_params() {
  cached "$cache/official/$1.json" oracle params "$1" --seed 1 --dir "$cache/official"
}

official_proof() {
  load_request "$1"
  oracle prove "${request[@]}" --params "$cache/official" --out official.proof
  cat official.proof
}

# official_verify REQUEST PROOF
official_verify() {
  oracle verify --statement "$vectors/requests/$1/statement.json" --proof "$2" --vk "$vectors/params"
}

# same_json FILE FILE: prints the difference, if there is one, and then fails.
same_json() {
  jq --sort-keys --exit-status . "$1" >left.json
  jq --sort-keys --exit-status . "$2" >right.json
  diff left.json right.json
}

# table DIR NAME...: one JSON object that maps each NAME to the content of DIR/NAME.json.
table() {
  local dir=$1 name
  shift
  for name; do
    jq --arg name "$name" '{($name): .}' "$dir/$name.json"
  done | jq --slurp add
}

# Makes every vector anew in $cache/vectors, from where it can be copied over the committed ones.
check_vectors() {
  local fresh=$cache/vectors name names
  rm -rf "$fresh"
  mkdir -p "$fresh"/{tiny,params}
  cp "$vectors/tiny/r1cs.json" "$fresh/tiny"
  oracle vectors "$fresh"

  mapfile -t names < <(circuits)
  for name in "${names[@]}"; do
    cached "$cache/hash/$name.json" oracle hash "$name"
  done
  table "$cache/hash" "${names[@]}" >"$fresh/circuits.json"
  load_request wpost-2k-v1
  oracle reference-hash "${request[@]}" | cmp - "$cache/hash/wpost-2k.json"

  mapfile -t names < <(parameter_circuits)
  for name in "${names[@]}"; do
    official_params "$name"
    cp "$cache/official/$(jq -r '.file | sub("params$"; "vk")' "$cache/official/$name.json")" "$fresh/params"
  done
  table "$cache/official" "${names[@]}" >"$fresh/params.json"

  for name in $(provable_requests); do
    cached "$cache/proofs/$name.proof" official_proof "$name"
    official_verify "$name" "$cache/proofs/$name.proof"
    cp "$cache/proofs/$name.proof" "$fresh/requests/$name/unblinded.proof"
  done
  diff --recursive --brief "$vectors" "$fresh"
}

check_lint() {
  cd "$here" || return
  case $1 in
    rust)
      cargo fmt --check
      cargo fmt --check --manifest-path peer/Cargo.toml
      cargo clippy --locked -- -D warnings
      ;;
    go)
      gofmt -d caller lotus | diff /dev/null -
      go -C caller vet ./...
      go -C lotus/client vet ./...
      ;;
    shell) cd .. && shellcheck -x conformance/{run,checks/*.sh,caller/generate} ;;
  esac
}

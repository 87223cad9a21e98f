# shellcheck shell=bash
# The requests that the official crates sealed. A bundle's card-proofs reads them through this too.

vectors=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../vectors")

provable_requests() { basename -a "$vectors"/requests/*-2k*; }

circuit_of() { echo "${1%%-2k*}-2k"; }

# Sets the array `request` to the flags of a committed request.
load_request() {
  local dir=$vectors/requests/$1
  read -ra request <"$dir/flags"
  if [[ $1 == porep-* ]]; then
    request+=(--c1 "$dir/c1.json")
  else
    request+=(--vanilla "$dir/vanilla.json")
  fi
}

# shellcheck shell=bash disable=SC2154 # here, vectors, cache and request come from official.sh
# Checks of the `sluice` commands. Each runs in an empty scratch folder.

# SLUICE names another launcher, such as a bundle's.
launcher=$(realpath -m "${SLUICE:-$here/../sluice}")

sluice() { "$launcher" "$@"; }

check_shapes() {
  sluice circuit "$1" --json | jq '{inputs, aux, constraints, hash}' >ours.json
  jq --arg id "$1" '.[$id]' "$vectors/circuits.json" >official.json
  same_json ours.json official.json
}

check_witnesses() {
  sluice circuit "$1" --check-fixture --no-hash
}

check_fixtures() {
  sluice fixture --circuit "$1" --seed 1 --out "$PWD/fixture.json" >flags
  read -ra request <flags
  oracle check "${request[@]}" | jq .public_inputs >official.json
  sluice inspect "${request[@]}" --json | jq .public_inputs >ours.json
  same_json ours.json official.json
}

parameter_field() { jq --raw-output --exit-status --arg id "$1" ".[\$id].$2" "$vectors/params.json"; }

# Puts bellperson's seed-1 parameters for a request or circuit into $cache/params, unless they are there.
# Sluice makes them much sooner, and a file with bellperson's digest is bellperson's file.
seeded_params() {
  local circuit file
  circuit=$(circuit_of "$1")
  file=$(parameter_field "$circuit" file)
  sluice params generate --circuit "$circuit" --seed 1 --dir "$cache/params"
  cmp "$cache/params/${file%.params}.vk" "$vectors/params/${file%.params}.vk"
  b2sum --check <<<"$(parameter_field "$circuit" blake2b)  $cache/params/$file"
}

check_params() {
  local file
  file=$(parameter_field "$1" file)
  rm -f "$cache/params/$file"
  seeded_params "$1"
}

check_proofs() {
  local official=$vectors/requests/$1
  seeded_params "$1"
  load_request "$1"
  sluice prove "${request[@]}" --params "$cache/params" --unblinded --out "$PWD/ours.proof"
  cmp ours.proof "$official/unblinded.proof"
  sluice verify "${request[@]}" --params "$cache/params" --proof "$official/unblinded.proof" \
    --statement "$PWD/statement.json"
  same_json statement.json "$official/statement.json"
  oracle verify --statement statement.json --proof ours.proof --vk "$cache/params"
}

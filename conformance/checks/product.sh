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
  sluice circuit "$1" --check-fixture
}

check_fixtures() {
  sluice fixture --circuit "$1" --seed 1 --out "$PWD/fixture.json" >flags
  read -ra request <flags
  oracle check "${request[@]}" | jq .public_inputs >official.json
  sluice inspect "${request[@]}" --json | jq .public_inputs >ours.json
  same_json ours.json official.json
}

check_params() {
  local file
  file=$(jq -r --arg id "$1" '.[$id].file' "$vectors/params.json")
  sluice params generate --circuit "$1" --seed 1 --dir "$PWD"
  cmp "${file%.params}.vk" "$vectors/params/${file%.params}.vk"
  jq -r --arg id "$1" '.[$id] | "\(.blake2b)  \(.file)"' "$vectors/params.json" | b2sum --check
}

check_proofs() {
  local official=$vectors/requests/$1
  official_params "$1"
  load_request "$1"
  sluice prove "${request[@]}" --params "$cache/params" --unblinded --out "$PWD/ours.proof"
  cmp ours.proof "$official/unblinded.proof"
  sluice verify "${request[@]}" --params "$cache/params" --proof "$official/unblinded.proof" \
    --statement "$PWD/statement.json"
  same_json statement.json "$official/statement.json"
  oracle verify --statement statement.json --proof ours.proof --vk "$cache/params"
}

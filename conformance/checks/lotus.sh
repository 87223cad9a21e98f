# shellcheck shell=bash disable=SC2154 # here, cache and launcher come from the other files
# The checks of `sluice serve` as the worker of a real lotus-miner, on a real chain.

# Builds filecoin-ffi's Rust library in a writable copy of its Go module, where cgo looks for it.
build_ffi() {
  local ffi=$cache/filecoin-ffi module
  [[ -f $ffi/filcrypto.pc ]] && return
  module=$(go -C "$here/lotus/devnet" list -m -f '{{.Path}}@{{.Version}}' github.com/filecoin-project/filecoin-ffi)
  if [[ ! -d $ffi ]]; then
    cp -r --no-preserve=mode "$(go mod download -json "$module" | jq --raw-output .Dir)" "$ffi"
  fi
  rm -f "$ffi/rust/rust-toolchain.toml"
  local options=(--config "$here/lotus/ffi-profile.toml" --locked --no-default-features --features 'fvm,c-headers'
    --manifest-path "$ffi/rust/Cargo.toml" --target-dir "$ffi/rust/target")
  cargo build "${options[@]}"
  HEADER_DIR=$ffi cargo test "${options[@]}" --lib build_headers
  ln -sf rust/target/debug/libfilcrypto.a "$ffi"
  sed 's/@VERSION@/0/; s/@PRIVATE_LIBS@/-lm/' "$ffi/rust/filcrypto.pc.template" >"$ffi/filcrypto.pc"
}

build_devnet() {
  cp "$here"/lotus/devnet/go.{mod,sum} .
  go mod edit -replace "github.com/filecoin-project/filecoin-ffi=$cache/filecoin-ffi"
  go -C "$here/lotus/devnet" build -modfile "$PWD/go.mod" -tags 2k -gcflags 'all=-N -l -dwarf=false' -o "$cache/devnet" .
}

# Runs one of the devnet's scenarios, with the parameters of the circuits that follow its name.
devnet() {
  local circuit
  build_ffi
  build_devnet
  for circuit in "${@:2}"; do
    seeded_params "$circuit"
  done
  trap 'cp ./*.log "$cache/log"' EXIT
  GOLOG_LOG_LEVEL=error "$cache/devnet" "$1" "$launcher" "$cache/params"
}

check_lotus() { devnet lotus porep-2k snap-2k winning-2k wpost-2k; }

check_chain() { devnet chain winning-2k wpost-2k; }

# shellcheck shell=bash
# Keeps build/lib, the jars that Sluice runs from, up to date with the sources. Sourced after toolchain.sh.

source_stamp() (
  cd "${root:?}" &&
    find pom.xml application.conf ./*/pom.xml ./*/src/main -type f -printf '%p %s %T@\n' | LC_ALL=C sort | cksum
)

jars_are_current() { [[ -f $root/build/lib/stamp && $(<"$root/build/lib/stamp") == "$(source_stamp)" ]]; }

# Maven's output is shown only if it fails. Old jars are unlinked, never overwritten: a node may be running from them.
compile_jars() {
  local stamp log=$root/build/maven.log
  stamp=$(source_stamp)
  require_maven
  say "building"
  rm -rf "$root/build/staged"
  if ! MAVEN_OPTS="-XX:+UseSerialGC ${MAVEN_OPTS:-}" \
    maven --quiet -Pjars -Dmaven.test.skip package >"$log" 2>&1 </dev/null; then
    head -n 40 "$log" >&2
    die "the build failed; all of Maven's output is in $log"
  fi
  cp "$root"/app/target/sluice-app.jar "$root/build/staged"
  echo "$stamp" >"$root/build/staged/stamp"
  rm -rf "$root/build/lib"
  mv "$root/build/staged" "$root/build/lib"
}

# locked COMMAND...: runs it while no other build runs in this checkout.
locked() {
  mkdir -p "$root/build"
  (
    flock 9
    "$@"
  ) 9>"$root/build/lock"
}

compile_jars_if_stale() { jars_are_current || compile_jars; }

build_jars() { jars_are_current || locked compile_jars_if_stale; }

# Compiles the kernels for this machine's cards, if it has both cards and nvcc.
build_local_kernels() {
  has_nvcc || return 0
  local architectures
  mapfile -t architectures < <(card_architectures)
  ((${#architectures[@]} == 0)) || locked "$root/native/build" "${architectures[@]}" >&2
}

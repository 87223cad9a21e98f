# shellcheck shell=bash
# Keeps build/lib, the jars and native libraries that Sluice runs from, up to date with the sources. Sourced after toolchain.sh.

source_stamp() (
  cd "${root:?}" &&
    find scripts/build.sh pom.xml application.conf ./*/pom.xml ./*/src/main -type f -printf '%p %s %T@\n' | LC_ALL=C sort | cksum
)

jars_are_current() { [[ -f $root/build/lib/stamp && $(<"$root/build/lib/stamp") == "$(source_stamp)" ]]; }

# Takes this platform's libraries out of the jars in a folder, so that no process unpacks one as it starts.
unpack_native() (
  mkdir -p "$1/native/packed" && cd "$1/native/packed" || exit
  unpack() { "$JAVA_HOME/bin/jar" -J-XX:TieredStopAtLevel=1 -J-XX:-UsePerfData -xf "$@"; }
  unpack "$1"/jblst-*.jar supranational/blst/Linux/amd64/
  unpack "$1"/sqlite-jdbc-*.jar org/sqlite/native/Linux/x86_64/
  unpack "$1"/jcuda-natives-*.jar lib/libJCudaDriver-
  unpack "$1"/lz4-java-*.jar net/jpountz/util/linux/amd64/
  unpack "$1"/grpc-netty-shaded-*.jar \
    META-INF/native/libio_grpc_netty_shaded_netty_{transport_native_epoll,tcnative_linux}_x86_64.so
  find . -name '*.so' -exec mv -t .. {} +
  # Without a driver the installed library fails to load, and JCuda would then unpack this one.
  rm -r "$1/native/packed" "$1"/jcuda-natives-*.jar
)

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
  unpack_native "$root/build/staged"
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

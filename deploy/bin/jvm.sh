# shellcheck shell=bash
# How every Sluice JVM is started, from a checkout or from a bundle.

# Exports TMPDIR. Unless the user has set it, that is /tmp, or a folder in the cache when /tmp has under 1 GiB free.
choose_tmpdir() {
  local free spare=${SLUICE_CACHE_DIR:-${HOME:-}/.cache/sluice}/tmp
  [[ -z ${TMPDIR:-} ]] || return 0
  export TMPDIR=/tmp
  free=$(stat --file-system --format='%a * %S' /tmp 2>/dev/null) || free=0
  if ((free < 1 << 30)) && mkdir -p "$spare" 2>/dev/null; then TMPDIR=$spare; fi
}

# exec_jvm JAVA_HOME KERNELS NATIVE_LIBRARIES JAVA_ARGUMENT...
# SLUICE_JAVA_OPTS adds options, which override these.
exec_jvm() {
  local java=$1/bin/java kernels=$2 native=$3 extra
  shift 3
  choose_tmpdir
  read -ra extra < <(echo "${SLUICE_JAVA_OPTS:-}")
  # The large buffers are off the heap. The heap may grow while a shape is recorded, but its young generation is
  # small and it hands memory back, as does malloc with few arenas. G1 would answer the frequent young collections by
  # growing the heap to its limit, and old garbage would then fill tens of gigabytes. So it grows by one small region
  # at a time, which is slower than the garbage comes.
  local memory=(
    -XX:+UseG1GC -XX:MaxNewSize=256m -XX:MaxRAMPercentage=50
    -XX:+UnlockExperimentalVMOptions -XX:G1ExpandByPercentOfAvailable=0 -XX:G1HeapRegionSize=4m
    -XX:MinHeapFreeRatio=30 -XX:MaxHeapFreeRatio=50 -XX:G1PeriodicGCInterval=60000
  )
  # Room for a whole young generation. Java would not start if that were more than a limit which the user has set.
  if [[ ${extra[*]} =~ -Xmx|MaxHeapSize ]]; then memory+=(-Xms64m); else memory+=(-Xms512m); fi
  # Java ignores TMPDIR, and keeps its counters in /tmp whatever it is told. Each library would be unpacked there too.
  local files=(
    "-Djava.io.tmpdir=$TMPDIR" -XX:+PerfDisableSharedMem "-Dsluice.kernels=$kernels"
    "-Djava.library.path=$native" "-Dorg.sqlite.lib.path=$native" "-Dsluice.blst=$native/libblst.so"
  )
  export MALLOC_ARENA_MAX=${MALLOC_ARENA_MAX:-4}
  # Java decodes arguments and file names by the locale, and a service or a container often has none.
  export LC_ALL=C.UTF-8
  exec "$java" "${memory[@]}" -XX:+ExitOnOutOfMemoryError -XX:+DisplayVMOutputToStderr -Xlog:disable \
    -Xlog:all=error:stderr --enable-native-access=ALL-UNNAMED --sun-misc-unsafe-memory-access=allow \
    -Dslf4j.internal.verbosity=ERROR "${files[@]}" "${extra[@]}" "$@"
}

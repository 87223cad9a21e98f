# shellcheck shell=bash
# Finds or installs JDK 25 and Maven. Sourced by scripts that have set $root to the checkout.

cache=${XDG_CACHE_HOME:-$HOME/.cache}/sluice

say() { printf 'sluice: %s\n' "$*" >&2; }
die() { say "$@"; exit 1; }
has() { command -v "$1" >/dev/null; }

# conda_install FOLDER PACKAGE...: makes a conda-forge environment, which needs no privileges.
conda_install() {
  local folder=$1 tool
  shift
  for tool in micromamba mamba conda; do
    has $tool || continue
    say "installing $* in $folder with $tool"
    $tool create -q -y -p "$folder" --override-channels -c conda-forge "$@" >&2 && return
  done
  return 1
}

# system_install DEBIAN_PACKAGE FEDORA_PACKAGE: only as root, so that it never asks for a password.
system_install() {
  ((EUID == 0)) || return 1
  if has apt-get; then
    say "installing $1 with apt-get"
    apt-get update -qq >&2 && DEBIAN_FRONTEND=noninteractive apt-get install -qq -y "$1" >&2
  elif has dnf; then
    say "installing $2 with dnf"
    dnf install -q -y "$2" >&2
  else
    return 1
  fi
}

find_jdk() {
  local on_path home
  on_path=$(readlink -f "$(command -v javac)" || true)
  for home in "${JAVA_HOME:-}" "${on_path%/bin/javac}" /usr/lib/jvm/* /opt/java/* \
    "$HOME"/.sdkman/candidates/java/* "$cache/jdk/lib/jvm"; do
    if [[ -x $home/bin/javac ]] && grep -qs '^JAVA_VERSION="25[."]' "$home/release"; then
      export JAVA_HOME=$home
      return
    fi
  done
  return 1
}

# Sets JAVA_HOME.
require_jdk() {
  find_jdk && return
  conda_install "$cache/jdk" openjdk=25 || system_install openjdk-25-jdk-headless java-25-openjdk-devel || true
  find_jdk || die "JDK 25 is needed. Install openjdk-25-jdk-headless (Debian 13, Ubuntu), java-25-openjdk-devel" \
    "(Fedora, RHEL) or Temurin 25 from https://adoptium.net, and set JAVA_HOME if it is not under /usr/lib/jvm."
}

require_maven() {
  PATH=$PATH:$cache/maven/bin
  has mvn || conda_install "$cache/maven" maven || system_install maven maven ||
    die "Maven 3.8 or later is needed. Install the package 'maven'."
}

maven() {
  require_maven
  # A build ends before the optimising JIT repays its time. Tests run in JVMs of their own, which keep it.
  (cd "${root:?}" && MAVEN_OPTS="-XX:TieredStopAtLevel=1 ${MAVEN_OPTS:-}" \
    mvn --batch-mode --no-transfer-progress -Dstyle.color=never "$@")
}

has_nvcc() { has "${NVCC:-nvcc}"; }

# Puts CUDA 12's compiler in $NVCC, for kernels that other machines will load: CUDA 13's need driver 580.
require_portable_nvcc() {
  local folder=$cache/nvcc-12.8
  [[ $("${NVCC:-nvcc}" --version 2>/dev/null) =~ release\ 12\.[89] ]] && return
  [[ -x $folder/bin/nvcc ]] || conda_install "$folder" cuda-nvcc=12.8 ||
    die "nvcc 12.8 or 12.9 is needed, so that CUDA 12 drivers can load the kernels. Name it in \$NVCC."
  export NVCC=$folder/bin/nvcc
  PATH=$PATH:$folder/bin
}

# The compute capabilities of this machine's cards, one a line, as native/build takes them. A card that is too
# old for the kernels is left out.
card_architectures() {
  local found
  found=$(nvidia-smi --query-gpu=compute_cap --format=csv,noheader 2>/dev/null) || return 0
  echo "${found//./}" | awk '$1 >= 75' | sort -u
}

# step TOOL TITLE: announces a check, and says whether it can run.
step() {
  if has "$1"; then
    echo "== $2"
  elif [[ ${CI:-} == true ]]; then
    die "$1 is missing, so '$2' cannot be checked"
  else
    echo "== $2: skipped, $1 is not installed"
    return 1
  fi
}

# shellcheck shell=bash
# Source this file, then name the targets that the commands after it build for:
#
#     . .ci/toolchain.sh
#     use_targets wasm32-unknown-unknown
#
# It uses rustup's Rust where rustup has those targets or can add them, since that is what users
# have. Elsewhere it installs conda-forge's, with micromamba, and puts that first on PATH.

# The crate's `rust-version`.
oldest_rust=1.94.0
ci_cache="${XDG_CACHE_HOME:-$HOME/.cache}/onframe-ci"

use_targets() {
    rustup_provides "$@" || use_conda_rust
}

# The same, with the oldest Rust that the crate supports.
use_oldest_rust() {
    if rustup toolchain list 2>/dev/null | grep -q "^$oldest_rust-" ||
        try_rustup toolchain install "$oldest_rust" --profile minimal --no-self-update; then
        RUSTUP_TOOLCHAIN=$oldest_rust rustup_provides "$@" && export RUSTUP_TOOLCHAIN=$oldest_rust && return
    fi
    use_conda_rust
}

# Installs those of the Debian packages that are missing.
need_packages() {
    local name missing=() as_root=()
    for name; do
        [[ $(dpkg-query -Wf '${db:Status-Status}' "$name" 2>/dev/null) == installed ]] || missing+=("$name")
    done
    ((${#missing[@]})) || return 0
    ((EUID == 0)) || as_root=(sudo)
    local apt=("${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=600)
    "${apt[@]}" update && "${apt[@]}" install -y --no-install-recommends "${missing[@]}" >/dev/null
}

rustup_provides() {
    local target
    for target; do
        rustup target list --installed 2>/dev/null | grep -qx "$target" ||
            try_rustup target add "$target" || return
    done
}

# With no way to its server, rustup would retry for a long time.
try_rustup() {
    RUSTUP_MAX_RETRIES=0 RUSTUP_DOWNLOAD_TIMEOUT=20 rustup "$@" 2>/dev/null
}

use_conda_rust() {
    local prefix=$ci_cache/rust
    mkdir -p "$ci_cache"
    (
        flock 9
        [[ -e $prefix/complete ]] && exit
        rm -rf "$prefix"
        micromamba create -q -y -p "$prefix" --override-channels -c conda-forge trunk \
            {rust,rust-src}=$oldest_rust \
            rust-std-{wasm32-unknown-unknown,x86_64-pc-windows-msvc}=$oldest_rust \
            rust-std-aarch64-{apple-darwin,unknown-linux-gnu}=$oldest_rust || exit
        # Only these go on PATH: the rest, a C compiler among it, would hide the system's.
        mkdir "$prefix/tools"
        ln -s "$prefix"/bin/{cargo,cargo-clippy,clippy-driver,rustc,rustdoc,trunk} "$prefix/tools"
        touch "$prefix/complete"
    ) 9>"$ci_cache/rust.lock" || return
    export PATH=$prefix/tools:$PATH
}

# How the set-up scripts speak, and how they reach the system's package manager.

# On standard error, so that `eval "$(scripts/infra start)"` sees only the exports.
say() { printf '%s\n' "$*" >&2; }
fail() { say "$*"; exit 1; }
has() { command -v "$1" >/dev/null 2>&1; }

as_root() {
    if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}

# Succeeds if apt can be used, leaving its package lists fresh.
apt_ready() {
    [ -n "${apt_updated:-}" ] && return
    has apt-get || return 1
    say "Asking apt for what is missing (through sudo, unless you are root)."
    as_root true 2>/dev/null || return 1
    # One dead third-party source fails the update, though the lists that we need did arrive.
    as_root apt-get update -qq >&2 || true
    apt_updated=yes
}

apt_offers() { LC_ALL=C apt-cache policy "$1" | grep -q 'Candidate: [0-9]'; }

apt_install() {
    say "Installing $*."
    as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "$@" >/dev/null
}

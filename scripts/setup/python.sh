# The virtual environment. Needs $root, the top of the checkout.

. "$root/scripts/setup/shell.sh"
venv=$root/.venv

is_recent_python() { "$1" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; }

find_python() {
    if [ -n "${PYTHON:-}" ]; then
        is_recent_python "$PYTHON" || fail "PYTHON is $PYTHON, which is not Python 3.11 or later."
        python=$PYTHON
        return
    fi
    # First the versions that constraints.txt is checked on.
    for python in python3.13 python3.12 python3.11 python3 python python3.14 python3.15; do
        is_recent_python "$python" && return
    done
    fail "Hunchwork needs Python 3.11 or later, and none is on PATH. Install one, or set PYTHON to its path."
}

create_venv() {
    find_python
    if ! "$python" -c 'import ensurepip' 2>/dev/null; then
        # Debian and Ubuntu ship this part of Python separately.
        package=$("$python" -c 'import sys; print("python%d.%d-venv" % sys.version_info[:2])')
        apt_ready || fail "$python cannot create a virtual environment. Install $package."
        apt_install "$package"
    fi
    say "Creating .venv with $("$python" --version)."
    "$python" -m venv "$venv"
}

# install_project [EXTRA]: an editable install at the pinned versions, unless it is up to date.
install_project() {
    [ -d "$venv" ] || create_venv
    is_recent_python "$venv/bin/python" || fail "$venv has no working Python 3.11 or later. Delete it and try again."

    stamp=$venv/installed-${1:-core}
    wanted="$root $(cat "$root/pyproject.toml" "$root/constraints.txt" | cksum)"
    [ "$(cat "$stamp" 2>/dev/null)" = "$wanted" ] && return

    say "Installing Hunchwork's dependencies into .venv. The first time takes a minute or two."
    [ -x "$venv/bin/pip" ] || "$venv/bin/python" -m ensurepip --default-pip >/dev/null
    (cd "$root" && "$venv/bin/python" -m pip install --quiet --disable-pip-version-check \
        --constraint constraints.txt --editable ".${1:+[$1]}" >&2)
    # Every extra includes the core.
    echo "$wanted" | tee "$venv/installed-core" >"$stamp"
}

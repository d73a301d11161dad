# The programs that the tests run. Needs python.sh, the dev extra, and $root as the working folder.

conda_prefix=$root/.cache/conda
# Homebrew leaves its Java off PATH.
if has brew; then PATH=$(brew --prefix)/opt/openjdk/bin:$PATH; fi
PATH=$conda_prefix/bin:$conda_prefix/lib/jvm/bin:$PATH

has_java() {
    major=$(java -version 2>&1 | sed -n 's/.* version "\([0-9]*\).*/\1/p')
    [ "${major:-0}" -ge 17 ]
}

# missing JAVA MAVEN REDIS: prints those of the three names whose program is missing.
missing() {
    has_java || printf '%s ' "$1"
    has mvn || printf '%s ' "$2"
    has redis-server || printf '%s ' "$3"
}

servers_from_apt() {
    for java in openjdk-21-jre-headless openjdk-17-jre-headless default-jre-headless; do
        apt_offers "$java" && break
    done
    packages=$(missing "$java" maven redis-server)
    apt_install $packages
    # The package also starts a Redis at every boot, which nobody asked for and which takes port 6379.
    case $packages in
    *redis-server*) [ ! -d /run/systemd/system ] || as_root systemctl disable --quiet --now redis-server ;;
    esac
}

servers_from_conda() {
    action=create
    [ -d "$conda_prefix/conda-meta" ] && action=install
    say "Installing $(missing Java Maven Redis)from conda-forge into .cache/conda."
    "$1" "$action" --yes --quiet --prefix "$conda_prefix" --override-channels --channel conda-forge \
        $(missing 'openjdk>=17' maven redis-server) >&2
}

install_servers() {
    [ -z "$(missing java mvn redis)" ] && return
    "$venv/bin/python" -c 'from tests.infra.containers import docker_answers as d; exit(not d())' && return
    if apt_ready; then
        servers_from_apt
    elif has brew; then
        brew install $(missing openjdk maven redis) >&2
    elif has micromamba; then
        servers_from_conda micromamba
    elif has conda; then
        servers_from_conda conda
    fi
    hash -r
    absent=$(missing 'java (17 or later)' mvn redis-server)
    [ -z "$absent" ] || fail "Not on PATH: ${absent% }. The tests need these or a Docker engine." \
        "This script installs them where it can use apt, Homebrew, micromamba or conda."
}

install_chromium() {
    # A wrong setting is for the tests to report: installing a browser would not put it right.
    [ -n "${HUNCHWORK_TEST_CHROMIUM:-}" ] && return
    "$venv/bin/python" -c 'from tests.infra.browser import find_chromium as f; f()' 2>/dev/null && return
    if apt_ready && apt_offers chromium; then
        apt_install chromium
    else
        say "Installing Playwright's Chromium."
        "$venv/bin/playwright" install ${apt_updated:+--with-deps} --no-shell chromium >&2 ||
            fail "Could not get Chromium. Install it, or set HUNCHWORK_TEST_CHROMIUM to its path."
    fi
}

# The manual's examples use it.
install_curl() {
    has curl && return
    apt_ready || fail "Not on PATH: curl. The tests of the manual need it."
    apt_install curl
}

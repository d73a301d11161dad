"""Hunchwork's own processes die, pause, join and leave."""

import os
import signal
import subprocess
import time

from hunchwork_shared.stores import snapshot_key
from tests.end_to_end.deployment import HUNCHWORK, WORKERS, eventually


def test_kill_9_of_the_embedded_server(embedded):
    with embedded.under_load():
        for _ in range(3):
            embedded.deployment.kill("gateway")
            embedded.deployment.start_gateway()
            embedded.goes_on()


def test_kill_9_of_each_service(on_kafka):
    deployment = on_kafka.deployment
    with on_kafka.under_load():
        for worker in WORKERS:
            deployment.kill(worker)
            on_kafka.loads["bmi"].goes_on(30)
            deployment.start_worker(worker)
            on_kafka.goes_on()
        deployment.kill("gateway")
        deployment.start_gateway()


def fitting_children(parent):
    listing = subprocess.run(["pgrep", "-P", str(parent.pid), "-f", "spawn_main"], capture_output=True)
    return [int(pid) for pid in listing.stdout.split()]


def test_kill_9_of_the_process_that_fits(embedded):
    with embedded.under_load():
        for _ in range(2):
            embedded.is_modelled()
            (child,) = fitting_children(embedded.deployment.processes["gateway"])
            os.kill(child, signal.SIGKILL)
            embedded.goes_on()


def test_second_workers_join_and_leave(on_kafka):
    deployment, services = on_kafka.deployment, ("scheduler", "ingest")
    with on_kafka.under_load():
        for service in services:
            on_kafka.start_another(f"second {service}", "run", service)
        on_kafka.goes_on()
        # Whichever held the panel, the second ones now do.
        for service in services:
            deployment.stop(service)
        on_kafka.goes_on()
        for service in services:
            on_kafka.start_another(service, "run", service)
            deployment.stop(f"second {service}")


def test_paused_workers_wake_after_their_partitions_moved(on_kafka):
    deployment = on_kafka.deployment
    keys = [f"{snapshot_key(study, service)}@" for study in on_kafka.loads for service in WORKERS]

    def positions():
        stored = on_kafka.stored()
        return [int(stored.get(key, 0)) for key in keys]

    def all_pass(earlier):
        eventually(lambda: all(now > then for now, then in zip(positions(), earlier, strict=True)))

    with on_kafka.under_load():
        all_pass([0] * len(keys))
        for worker in WORKERS:
            deployment.processes[worker].send_signal(signal.SIGSTOP)
            deployment.spawn(f"second {worker}", *HUNCHWORK, "run", worker)
        on_kafka.loads["bmi"].goes_on(30)
        all_pass(positions())
        all_pass(newest := positions())
        for worker in WORKERS:
            deployment.processes[worker].send_signal(signal.SIGCONT)
        for _ in range(500):
            earlier, newest = newest, positions()
            assert all(now >= then for now, then in zip(newest, earlier, strict=True))
            time.sleep(0.01)
        on_kafka.goes_on()
        # The woken ones must be able to take everything back.
        for worker in WORKERS:
            deployment.stop(f"second {worker}")


def test_a_second_process_opens_the_same_data_folder(embedded):
    with embedded.under_load():
        url = embedded.start_another("second", "serve", *embedded.deployment.files)
        for study, load in embedded.loads.items():
            load.apis.append(embedded.api(study, url))
        for _ in range(3):
            embedded.goes_on()
    for study in embedded.loads:
        for path in ("/counts", "/model"):
            first = embedded.owner(study, "GET", path)
            eventually(
                lambda study=study, path=path, first=first: embedded.owner(study, "GET", path, url) == first
            )

"""A survey and a panel on real processes, under load, and the check of both against a clean replay."""

import re
import time
from contextlib import ExitStack, contextmanager

import msgspec
import redis

from hunchwork.log_readers import open_history
from hunchwork_shared.authors import now_ms
from hunchwork_shared.codec import encode
from hunchwork_shared.events import AnswerGiven, TaskAnswered
from hunchwork_shared.stores import snapshot_key
from tests.end_to_end.deployment import HUNCHWORK, PATIENCE_S, Caller, eventually
from tests.end_to_end.load import SURVEY, PanelLoad, SurveyLoad
from tests.faults.invariants import SERVICES, assert_counted_once
from tests.panel.builders import PANEL
from tests.panel.separation import assert_separation

# Too large to finish during a case.
ENDLESS_PANEL = PANEL.replace("task_minutes = 1", "examples = 2000\nquestions = 2")
MEMBERS = 7


class Trial:
    def __init__(self, deployment):
        self.deployment = deployment
        (deployment.folder / "panel.toml").write_text(ENDLESS_PANEL)
        deployment.files.append("panel.toml")
        deployment.start(SURVEY)
        self._tokens = dict(re.findall(r"/s/(\w+)/owner/login\?token=(\S+)", deployment.output("gateway")))
        invitations = self.owner("cars", "POST", "/invitations", count=MEMBERS)["invitations"]
        self.loads = {
            "bmi": SurveyLoad([self.api("bmi")]),
            "cars": PanelLoad([self.api("cars")], invitations),
        }
        self.figures = {}

    def api(self, study, url=None):
        return f"{url or self.deployment.url}/api/v1/studies/{study}"

    def owner(self, study, method, path, url=None, **body):
        caller = Caller(self.deployment.http, self._tokens[study])
        return caller(method, f"{self.api(study, url)}/owner{path}", **body)

    @contextmanager
    def under_load(self):
        """On leaving, the load stops and everything is checked."""
        with ExitStack() as stack:
            for load in self.loads.values():
                stack.enter_context(load.running())
            self.goes_on()
            yield
            self.goes_on()
        self.check()

    def goes_on(self):
        """More than the panel's members can hold at once, so its scheduler must be at work."""
        self.loads["cars"].goes_on(2 * MEMBERS + 1)
        self.loads["bmi"].goes_on(30)

    def is_modelled(self):
        """Wait for a fit that began after this moment."""
        since_ms = now_ms()
        eventually(lambda: any(fit.time_ms > since_ms for fit in self.replay("bmi").fits.values()))

    def start_another(self, name, *command):
        """Its URL, once it is ready."""
        deployment = self.deployment
        deployment.spawn(name, *HUNCHWORK, *command, "--port", "0")
        url = eventually(lambda: re.search(r" at (http://[\d.:]+)\n", deployment.output(name)))[1]
        eventually(lambda: deployment.http.get(f"{url}/readyz").is_success)
        return url

    def replay(self, study_id):
        with open_history(self.deployment.location(study_id)) as history:
            return history.fold()

    def stored(self):
        """The one hash in Redis."""
        with redis.Redis.from_url(self.deployment.settings["REDIS"]) as store:
            return {
                key.decode(): value
                for name in store.scan_iter()
                for key, value in store.hgetall(name).items()
            }

    def check(self):
        for study_id, load in self.loads.items():
            deadline = time.monotonic() + PATIENCE_S
            while differing := self._differing_from_replay(study_id):
                assert time.monotonic() < deadline, f"{study_id} never converged: {differing}"
                time.sleep(2)
            with open_history(self.deployment.location(study_id)) as history:
                study, events = history.fold(), [event for _, event in history.events()]
            assert_counted_once(study, load.acknowledged)
            assert_separation(study, events)
            in_log = sum(isinstance(event, AnswerGiven | TaskAnswered) for event in events)
            sent, retries = len(load.acknowledged), len(load.failed_tries)
            self.figures[study_id] = f"{sent} acknowledged, {in_log} in the log, {retries} retries"
        ended = [name for name, each in self.deployment.processes.items() if each.poll() is not None]
        assert not ended, f"stopped by themselves: {ended}"

    def _differing_from_replay(self, study_id):
        study = self.replay(study_id)
        if self.owner(study_id, "GET", "/counts") != _plain(SERVICES[0].owed(study, now_ms()).snapshot):
            return "the gateway's counts"
        replayed = {service.name: service.owed(study, now_ms()) for service in SERVICES}
        if self.owner(study_id, "GET", "/model") != _plain(replayed["modeler"].snapshot.result):
            return "the gateway's model"
        if replayed["scheduler"].decisions or replayed["moderation"].decisions:
            return "decisions are owed"
        if "REDIS" not in self.deployment.settings:
            return None
        stored = self.stored()
        return [
            name
            for name, owed in replayed.items()
            if stored.get(snapshot_key(study_id, name)) != encode(owed.snapshot)
        ]


def _plain(struct):
    return msgspec.json.decode(encode(struct))

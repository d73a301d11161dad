"""A real Kafka over TLS and SASL, and a real Redis over TLS. Run by scripts/check-deployment."""

from tests.end_to_end.deployment import Deployment, eventually
from tests.infra import BROKER_JVM_OPTIONS, BROKER_SETTINGS, native
from tests.infra.ports import LOOPBACK, free_port
from tests.infra.processes import program, run, server
from tests.studies.builders import STUDY


def test_every_client_uses_tls_and_its_password(tmp_path):
    key, certificate, both = (tmp_path / name for name in ("key.pem", "certificate.pem", "both.pem"))
    request = [
        "req",
        "-x509",
        "-newkey",
        "rsa:2048",
        "-nodes",
        "-subj",
        "/CN=test",
        "-addext",
        f"subjectAltName=IP:{LOOPBACK}",
    ]
    run([program("openssl"), *request, "-keyout", key, "-out", certificate], "make a certificate")
    both.write_text(key.read_text() + certificate.read_text())
    plain, secure, controller, redis_port = (free_port() for _ in range(4))
    listeners = (
        f"PLAINTEXT://{LOOPBACK}:{plain},SASL_SSL://{LOOPBACK}:{secure},CONTROLLER://{LOOPBACK}:{controller}"
    )
    login = 'org.apache.kafka.common.security.plain.PlainLoginModule required user_study="right";'
    settings = BROKER_SETTINGS | {
        "listeners": listeners,
        "controller.quorum.voters": f"0@{LOOPBACK}:{controller}",
        "listener.security.protocol.map": "PLAINTEXT:PLAINTEXT,SASL_SSL:SASL_SSL,CONTROLLER:PLAINTEXT",
        "sasl.enabled.mechanisms": "PLAIN",
        "listener.name.sasl_ssl.plain.sasl.jaas.config": login,
        "ssl.keystore.type": "PEM",
        "ssl.keystore.location": both,
    }
    redis = [
        program("redis-server"),
        "--bind",
        LOOPBACK,
        "--port",
        "0",
        "--tls-port",
        str(redis_port),
        "--save",
        "",
    ]
    redis += [
        "--tls-cert-file",
        certificate,
        "--tls-key-file",
        key,
        "--tls-auth-clients",
        "no",
        "--requirepass",
        "right",
    ]
    (tmp_path / "redis").mkdir()
    url = f"rediss://:right@{LOOPBACK}:{redis_port}?ssl_ca_certs={certificate}"
    with (
        native.kafka(plain, settings, BROKER_JVM_OPTIONS),
        server("Redis", redis, tmp_path / "redis", "Ready to accept connections"),
        Deployment(tmp_path, f"{LOOPBACK}:{secure}", url, together=True) as deployment,
    ):
        good = {
            "KAFKA_USERNAME": "study",
            "KAFKA_PASSWORD": "right",
            "KAFKA_MECHANISM": "PLAIN",
            "KAFKA_CA_FILE": str(certificate),
        }
        deployment.settings |= good
        deployment.start(STUDY).join(25)
        eventually(lambda: deployment.model()["examples"] == 1)
        deployment.processes["gateway"].terminate()
        assert deployment.processes["gateway"].wait(60) == 0

        for fault in ({"KAFKA_PASSWORD": "mistaken"}, {"KAFKA_CA_FILE": ""}):
            deployment.settings |= good | fault
            refused = deployment.command("login", "bmi")
            assert (refused.returncode, "Error: Kafka at" in refused.stderr) == (1, True)
            assert "mistaken" not in refused.stderr

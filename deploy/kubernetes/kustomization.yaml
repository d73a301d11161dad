# Hunchwork on an outside Kafka and Redis. See docs/operations.md for the two secrets that it needs.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: hunchwork
resources:
  - namespace.yaml
  - network-policy.yaml
  - gateway
  - ingest
  - moderation
  - scheduler
  - modeler
images:
  - name: hunchwork
    newName: hunchwork   # where you pushed the image
    newTag: "0.1.0"
configMapGenerator:
  - name: hunchwork
    literals:
      - HUNCHWORK_HOST=0.0.0.0
      - HUNCHWORK_PORT=8000
      - HUNCHWORK_METRICS_PORT=9100
      - HUNCHWORK_KAFKA_TLS=on
      # Pod logs are widely readable. Use `kubectl exec` and `hunchwork login` instead.
      - HUNCHWORK_LOGIN_LINKS=off

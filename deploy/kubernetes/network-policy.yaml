# Every pod: metrics in from the monitoring namespace; DNS, Kafka and Redis out. Set the ports to yours.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: every-service
spec:
  podSelector: {}
  policyTypes: [Ingress, Egress]
  ingress:
    - from:
        - namespaceSelector: {matchLabels: {hunchwork/may-scrape: "true"}}
      ports: [{port: metrics}]
  egress:
    - ports: [{port: 53, protocol: UDP}, {port: 53}, {port: 9092, endPort: 9096}, {port: 6379, endPort: 6380}]
---
# The gateway also: HTTP in from the ingress controller's namespace; Telegram and SMTP out.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: gateway
spec:
  podSelector: {matchLabels: {app.kubernetes.io/component: gateway}}
  policyTypes: [Ingress, Egress]
  ingress:
    - from:
        - namespaceSelector: {matchLabels: {hunchwork/may-proxy: "true"}}
      ports: [{port: http}]
  egress:
    - ports: [{port: 443}, {port: 465}, {port: 587}]

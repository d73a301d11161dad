apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
nameSuffix: -gateway
labels: [{pairs: {app.kubernetes.io/component: gateway}, includeSelectors: true}]
resources: [../service, exposure.yaml]
patches:
  - target: {kind: Deployment}
    patch: |
      - {op: add, path: /spec/template/spec/containers/0/envFrom/-, value: {secretRef: {name: hunchwork-gateway}}}
      - {op: replace, path: /spec/template/spec/containers/0/resources/requests/cpu, value: "1"}
      # So that the proxy stops sending requests before the gateway stops taking them.
      - {op: add, path: /spec/template/spec/containers/0/lifecycle, value: {preStop: {sleep: {seconds: 5}}}}

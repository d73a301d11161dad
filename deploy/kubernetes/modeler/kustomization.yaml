apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
nameSuffix: -modeler
labels: [{pairs: {app.kubernetes.io/component: modeler}, includeSelectors: true}]
resources: [../service]
patches:
  - target: {kind: Deployment}
    patch: |
      - op: replace
        path: /spec/template/spec/containers/0/resources
        value: {requests: {cpu: "1", memory: 512Mi}, limits: {memory: 4Gi}}

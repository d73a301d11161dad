apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
nameSuffix: -scheduler
labels: [{pairs: {app.kubernetes.io/component: scheduler}, includeSelectors: true}]
resources: [../service]

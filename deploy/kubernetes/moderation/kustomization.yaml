apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
nameSuffix: -moderation
labels: [{pairs: {app.kubernetes.io/component: moderation}, includeSelectors: true}]
resources: [../service]

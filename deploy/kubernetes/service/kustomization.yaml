# What the five services have in common. Each names it, labels it, and runs under that label.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [deployment.yaml]

apiVersion: v1
kind: Service
metadata:
  name: hunchwork
spec:
  selector: {app.kubernetes.io/name: hunchwork}
  ports: [{name: http, port: 80, targetPort: http}]
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: hunchwork
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: hunchwork}
  minReplicas: 2
  maxReplicas: 10
  metrics:
    - type: Resource
      resource: {name: cpu, target: {type: Utilization, averageUtilization: 60}}

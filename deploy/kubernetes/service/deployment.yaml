apiVersion: apps/v1
kind: Deployment
metadata:
  name: hunchwork
spec:
  selector: {matchLabels: {app.kubernetes.io/name: hunchwork}}
  template:
    metadata:
      labels: {app.kubernetes.io/name: hunchwork}
      annotations: {prometheus.io/scrape: "true", prometheus.io/port: "9100"}
    spec:
      automountServiceAccountToken: false
      # Kubernetes would otherwise set variables such as HUNCHWORK_GATEWAY_PORT.
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: hunchwork
          image: hunchwork
          args: [run, $(SERVICE)]
          env:
            - name: SERVICE
              valueFrom: {fieldRef: {fieldPath: "metadata.labels['app.kubernetes.io/component']"}}
          envFrom:
            - configMapRef: {name: hunchwork}
            - secretRef: {name: hunchwork-connections}
          ports:
            - {name: http, containerPort: 8000}
            - {name: metrics, containerPort: 9100}
          # A gateway replays the whole log before it answers.
          startupProbe: {httpGet: {path: /healthz, port: http}, periodSeconds: 5, failureThreshold: 120}
          livenessProbe: {httpGet: {path: /healthz, port: http}, periodSeconds: 10, timeoutSeconds: 5}
          readinessProbe: {httpGet: {path: /readyz, port: http}, periodSeconds: 5, timeoutSeconds: 5}
          resources:
            requests: {cpu: 100m, memory: 256Mi}
            limits: {memory: 1536Mi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: scratch, mountPath: /tmp}
            - {name: authority, mountPath: /etc/hunchwork, readOnly: true}
      volumes:
        - {name: scratch, emptyDir: {}}
        - {name: authority, configMap: {name: hunchwork-ca, optional: true}}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: hunchwork
spec:
  maxUnavailable: 1
  selector: {matchLabels: {app.kubernetes.io/name: hunchwork}}

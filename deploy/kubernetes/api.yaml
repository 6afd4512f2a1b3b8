# Any replica answers any poll. Put TLS in front of it before it leaves the cluster.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: sqlchord-api
spec:
  replicas: 2
  selector:
    matchLabels: {app.kubernetes.io/name: sqlchord, app.kubernetes.io/component: api}
  template:
    metadata:
      labels: {app.kubernetes.io/name: sqlchord, app.kubernetes.io/component: api}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      terminationGracePeriodSeconds: 30
      securityContext:
        runAsNonRoot: true
        fsGroup: 10001
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: api
          image: sqlchord
          command: [sqlchord, serve, --host, 0.0.0.0, --port, "8000"]
          envFrom:
            - configMapRef: {name: sqlchord}
            - secretRef: {name: sqlchord-fleet}
            - secretRef: {name: sqlchord-api}
          ports:
            - {name: http, containerPort: 8000}
          startupProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 2
            failureThreshold: 60
          livenessProbe:
            httpGet: {path: /healthz, port: http}
            timeoutSeconds: 5
          readinessProbe:
            httpGet: {path: /readyz, port: http}
            timeoutSeconds: 15
          resources:
            requests: {cpu: 250m, memory: 256Mi}
            limits: {memory: 2Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: home, mountPath: /var/lib/sqlchord}
            - {name: tmp, mountPath: /tmp}
      volumes:
        - {name: home, emptyDir: {}}
        - {name: tmp, emptyDir: {}}
---
apiVersion: v1
kind: Service
metadata:
  name: sqlchord-api
spec:
  selector: {app.kubernetes.io/name: sqlchord, app.kubernetes.io/component: api}
  ports:
    - {name: http, port: 8000, targetPort: http}

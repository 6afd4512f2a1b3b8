apiVersion: apps/v1
kind: Deployment
metadata:
  name: sqlchord-flower
spec:
  replicas: 1
  selector:
    matchLabels: {app.kubernetes.io/name: sqlchord, app.kubernetes.io/component: flower}
  template:
    metadata:
      labels: {app.kubernetes.io/name: sqlchord, app.kubernetes.io/component: flower}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      terminationGracePeriodSeconds: 30
      securityContext:
        runAsNonRoot: true
        fsGroup: 10001
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: flower
          image: sqlchord
          command: [celery, flower, --address=0.0.0.0, --port=5555]
          env:
            - name: CELERY_BROKER_URL
              valueFrom:
                secretKeyRef: {name: sqlchord-fleet, key: SQLCHORD_BROKER_URL}
            - name: FLOWER_BASIC_AUTH
              valueFrom:
                secretKeyRef: {name: sqlchord-flower, key: FLOWER_BASIC_AUTH}
            # Whoever can send a task chooses its role, so Flower may only look.
            - {name: FLOWER_READ_ONLY, value: "true"}
          ports:
            - {name: http, containerPort: 5555}
          readinessProbe:
            httpGet: {path: /healthcheck, port: http}
          resources:
            requests: {cpu: 100m, memory: 256Mi}
            limits: {memory: 1Gi}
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
  name: sqlchord-flower
spec:
  selector: {app.kubernetes.io/name: sqlchord, app.kubernetes.io/component: flower}
  ports:
    - {name: http, port: 5555, targetPort: http}

# A Deployment for each stage, so that each scales by its own queue's depth. The grace period is
# longer than a model call. There is no liveness probe: one that failed with Redis away would
# restart every worker, and they reconnect by themselves.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: sqlchord-lookup
spec:
  replicas: 1
  selector:
    matchLabels: {app.kubernetes.io/name: sqlchord, app.kubernetes.io/component: lookup}
  template:
    metadata:
      labels: {app.kubernetes.io/name: sqlchord, app.kubernetes.io/component: lookup}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      terminationGracePeriodSeconds: 150
      securityContext:
        runAsNonRoot: true
        fsGroup: 10001
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: lookup
          image: sqlchord
          command: [sqlchord, worker, --stages, lookup, --log-level, info]
          envFrom:
            - configMapRef: {name: sqlchord}
            - secretRef: {name: sqlchord-fleet}
            - secretRef: {name: sqlchord-workers}
          readinessProbe:
            exec: {command: [sqlchord, status, --local]}
            initialDelaySeconds: 10
            periodSeconds: 60
            timeoutSeconds: 30
          resources:
            requests: {cpu: 250m, memory: 512Mi}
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
apiVersion: apps/v1
kind: Deployment
metadata:
  name: sqlchord-retrieval
spec:
  replicas: 1
  selector:
    matchLabels: {app.kubernetes.io/name: sqlchord, app.kubernetes.io/component: retrieval}
  template:
    metadata:
      labels: {app.kubernetes.io/name: sqlchord, app.kubernetes.io/component: retrieval}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      terminationGracePeriodSeconds: 150
      securityContext:
        runAsNonRoot: true
        fsGroup: 10001
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: retrieval
          image: sqlchord
          command: [sqlchord, worker, --stages, retrieval, --log-level, info]
          envFrom:
            - configMapRef: {name: sqlchord}
            - secretRef: {name: sqlchord-fleet}
            - secretRef: {name: sqlchord-workers}
          readinessProbe:
            exec: {command: [sqlchord, status, --local]}
            initialDelaySeconds: 10
            periodSeconds: 60
            timeoutSeconds: 30
          resources:
            requests: {cpu: 250m, memory: 512Mi}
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
apiVersion: apps/v1
kind: Deployment
metadata:
  name: sqlchord-entities
spec:
  replicas: 1
  selector:
    matchLabels: {app.kubernetes.io/name: sqlchord, app.kubernetes.io/component: entities}
  template:
    metadata:
      labels: {app.kubernetes.io/name: sqlchord, app.kubernetes.io/component: entities}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      terminationGracePeriodSeconds: 150
      securityContext:
        runAsNonRoot: true
        fsGroup: 10001
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: entities
          image: sqlchord
          command: [sqlchord, worker, --stages, entities, --log-level, info]
          envFrom:
            - configMapRef: {name: sqlchord}
            - secretRef: {name: sqlchord-fleet}
            - secretRef: {name: sqlchord-workers}
          readinessProbe:
            exec: {command: [sqlchord, status, --local]}
            initialDelaySeconds: 10
            periodSeconds: 60
            timeoutSeconds: 30
          resources:
            requests: {cpu: 250m, memory: 512Mi}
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
apiVersion: apps/v1
kind: Deployment
metadata:
  name: sqlchord-schema
spec:
  replicas: 1
  selector:
    matchLabels: {app.kubernetes.io/name: sqlchord, app.kubernetes.io/component: schema}
  template:
    metadata:
      labels: {app.kubernetes.io/name: sqlchord, app.kubernetes.io/component: schema}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      terminationGracePeriodSeconds: 150
      securityContext:
        runAsNonRoot: true
        fsGroup: 10001
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: schema
          image: sqlchord
          command: [sqlchord, worker, --stages, schema, --log-level, info]
          envFrom:
            - configMapRef: {name: sqlchord}
            - secretRef: {name: sqlchord-fleet}
            - secretRef: {name: sqlchord-workers}
          readinessProbe:
            exec: {command: [sqlchord, status, --local]}
            initialDelaySeconds: 10
            periodSeconds: 60
            timeoutSeconds: 30
          resources:
            requests: {cpu: 250m, memory: 512Mi}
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
apiVersion: apps/v1
kind: Deployment
metadata:
  name: sqlchord-generation
spec:
  replicas: 1
  selector:
    matchLabels: {app.kubernetes.io/name: sqlchord, app.kubernetes.io/component: generation}
  template:
    metadata:
      labels: {app.kubernetes.io/name: sqlchord, app.kubernetes.io/component: generation}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      terminationGracePeriodSeconds: 150
      securityContext:
        runAsNonRoot: true
        fsGroup: 10001
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: generation
          image: sqlchord
          command: [sqlchord, worker, --stages, generation, --log-level, info]
          envFrom:
            - configMapRef: {name: sqlchord}
            - secretRef: {name: sqlchord-fleet}
            - secretRef: {name: sqlchord-workers}
          readinessProbe:
            exec: {command: [sqlchord, status, --local]}
            initialDelaySeconds: 10
            periodSeconds: 60
            timeoutSeconds: 30
          resources:
            requests: {cpu: 250m, memory: 512Mi}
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
apiVersion: apps/v1
kind: Deployment
metadata:
  name: sqlchord-execution
spec:
  replicas: 1
  selector:
    matchLabels: {app.kubernetes.io/name: sqlchord, app.kubernetes.io/component: execution}
  template:
    metadata:
      labels: {app.kubernetes.io/name: sqlchord, app.kubernetes.io/component: execution}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      terminationGracePeriodSeconds: 150
      securityContext:
        runAsNonRoot: true
        fsGroup: 10001
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: execution
          image: sqlchord
          command: [sqlchord, worker, --stages, execution, --log-level, info]
          envFrom:
            - configMapRef: {name: sqlchord}
            - secretRef: {name: sqlchord-fleet}
            - secretRef: {name: sqlchord-workers}
          readinessProbe:
            exec: {command: [sqlchord, status, --local]}
            initialDelaySeconds: 10
            periodSeconds: 60
            timeoutSeconds: 30
          resources:
            requests: {cpu: 250m, memory: 512Mi}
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

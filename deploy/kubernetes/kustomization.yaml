# Redis, PostgreSQL and the Secrets are yours to provide: see docs/deploying.md.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: sqlchord
resources:
  - workers.yaml
  - api.yaml
  - flower.yaml
# An edit here gives the ConfigMap a new name, which restarts the pods.
configMapGenerator:
  - name: sqlchord
    literals:
      - SQLCHORD_DATASET=financials
      - SQLCHORD_LOG_FORMAT=json
# Point this at the image that you built from deploy/Dockerfile.
images:
  - name: sqlchord
    newName: registry.example.com/sqlchord
    newTag: 0.1.0

# cd deploy/kubernetes && ../make-env && kubectl apply -k .
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: paraph
resources:
  - namespace.yaml
  - stores.yaml
  - gateway.yaml
  - sweeper.yaml
  - workers.yaml
  - flower.yaml
  - autoscaling.yaml
  - network-policies.yaml
patches:
  - path: locked-down.patch.yaml
    target: {kind: Deployment|StatefulSet}
  - path: role.patch.yaml
    target: {kind: Deployment}
  - path: heartbeat.patch.yaml
    target: {kind: Deployment, name: sweeper|verify|enroll}
configMapGenerator:
  - name: settings
    literals:
      - PARAPH_S3_ENDPOINT=http://minio:9000
      - PARAPH_S3_ACCESS_KEY=operator
      - PARAPH_METHOD=elastic
      - PARAPH_HEARTBEAT_FILE=/tmp/heartbeat
      # - PARAPH_THRESHOLDS=/etc/paraph/paraph-thresholds.json
      # - PARAPH_PROFILES=/etc/paraph/profiles.toml
  - name: config  # these files, from this folder, are /etc/paraph in every role's pod
    files:
      # - paraph-thresholds.json
      # - profiles.toml
secretGenerator:
  - name: secrets
    envs: [.env]
    options: {disableNameSuffixHash: true}  # KEDA refers to it by name
images:
  - {name: paraph, newTag: 0.2.0}  # add newName: for your registry
  - {name: postgres, newTag: "17"}
  - {name: redis, newTag: "8"}
  # MinIO's own images were withdrawn; this is the maintained fork.
  - {name: minio, newName: pgsty/silo, newTag: RELEASE.2026-11-12T00-00-00Z}

# Celery's lists hold only the next few jobs. The whole backlog is the sorted set paraph:QUEUE:since,
# which KEDA's Redis scaler counts as it would a list.
apiVersion: keda.sh/v1alpha1
kind: TriggerAuthentication
metadata: {name: redis}
spec:
  secretTargetRef: [{parameter: password, name: secrets, key: PARAPH_REDIS_PASSWORD}]
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: verify}
spec:
  scaleTargetRef: {name: verify}
  minReplicaCount: 1
  maxReplicaCount: 32
  triggers:
    - type: redis
      authenticationRef: {name: redis}
      metadata:
        address: redis.paraph.svc.cluster.local:6379
        listName: paraph:verify:since
        listLength: "1000"
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: enroll}
spec:
  scaleTargetRef: {name: enroll}
  minReplicaCount: 1
  maxReplicaCount: 8
  triggers:
    - type: redis
      authenticationRef: {name: redis}
      metadata:
        address: redis.paraph.svc.cluster.local:6379
        listName: paraph:enroll:since
        listLength: "100"

# Exactly three, as sluice.conf's join says. While one restarts, Curio moves to another.
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: gateway
spec:
  replicas: 3
  selector:
    matchLabels: {app.kubernetes.io/component: gateway}
  template:
    metadata:
      labels: {app.kubernetes.io/component: gateway}
    spec:
      containers:
        - name: sluice
          args: [serve, --config=/etc/sluice/config/sluice.conf, "--roles=gateway,coordinator"]
          resources:
            requests: {cpu: "4", memory: 8Gi}
            limits: {memory: 8Gi}
          volumeMounts:
            - {name: params, mountPath: /params, readOnly: true}
      volumes:
        - {name: params, persistentVolumeClaim: {claimName: params, readOnly: true}}
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {app.kubernetes.io/component: gateway}
  volumeClaimTemplates:
    - metadata: {name: data}
      spec:
        accessModes: [ReadWriteOnce]
        resources: {requests: {storage: 64Gi}}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: gateway
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {app.kubernetes.io/component: gateway}

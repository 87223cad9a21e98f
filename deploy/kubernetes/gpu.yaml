# One card for each pod. Sluice takes its memory budget from the limit.
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: gpu
spec:
  replicas: 1
  selector:
    matchLabels: {app.kubernetes.io/component: gpu}
  template:
    metadata:
      labels: {app.kubernetes.io/component: gpu}
    spec:
      containers:
        - name: sluice
          args: [serve, --config=/etc/sluice/config/sluice.conf, --roles=gpu, --backend=cuda]
          resources:
            requests: {cpu: "4", memory: 96Gi}
            limits: {memory: 96Gi, nvidia.com/gpu: 1}
          volumeMounts:
            - {name: params, mountPath: /params, readOnly: true}
      volumes:
        - {name: params, persistentVolumeClaim: {claimName: params, readOnly: true}}
        - {name: data, emptyDir: {}}
      tolerations:
        - {key: nvidia.com/gpu, operator: Exists, effect: NoSchedule}

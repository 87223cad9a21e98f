apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: synth
spec:
  replicas: 2
  selector:
    matchLabels: {app.kubernetes.io/component: synth}
  template:
    metadata:
      labels: {app.kubernetes.io/component: synth}
    spec:
      containers:
        - name: sluice
          args: [serve, --config=/etc/sluice/config/sluice.conf, --roles=synth]
          resources:
            requests: {cpu: "16", memory: 24Gi}
            limits: {cpu: "16", memory: 24Gi}
      volumes:
        - {name: data, emptyDir: {}}

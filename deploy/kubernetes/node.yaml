# What every StatefulSet has in common, as a patch.
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: every-node
spec:
  serviceName: nodes
  # No pod is ready until it has met the others.
  podManagementPolicy: Parallel
  template:
    metadata:
      labels: {app.kubernetes.io/name: sluice}
    spec:
      automountServiceAccountToken: false
      # Above jobs.drain-timeout.
      terminationGracePeriodSeconds: 720
      securityContext:
        runAsNonRoot: true
        runAsUser: 9820
        fsGroup: 9820
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: sluice
          image: sluice
          env:
            - {name: POD_NAME, valueFrom: {fieldRef: {fieldPath: metadata.name}}}
          ports:
            - {name: http, containerPort: 9821}
          startupProbe: {httpGet: {path: /healthz, port: http}, periodSeconds: 2, failureThreshold: 60}
          livenessProbe: {httpGet: {path: /healthz, port: http}, timeoutSeconds: 5, failureThreshold: 6}
          readinessProbe: {httpGet: {path: /readyz, port: http}, periodSeconds: 5, timeoutSeconds: 5}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: config, mountPath: /etc/sluice/config}
            - {name: secret, mountPath: /etc/sluice/secret}
            - {name: data, mountPath: /var/lib/sluice}
            - {name: tmp, mountPath: /tmp}
      volumes:
        - {name: config, configMap: {name: sluice}}
        - {name: secret, secret: {secretName: sluice, defaultMode: 0440}}
        - {name: tmp, emptyDir: {}}

# Gives each pod its name, such as gpu-0.nodes, before it is ready.
apiVersion: v1
kind: Service
metadata:
  name: nodes
spec:
  clusterIP: None
  publishNotReadyAddresses: true
  selector: {app.kubernetes.io/name: sluice}
---
# For Curio. It is headless, so that Curio learns all three addresses and can move between them by itself.
apiVersion: v1
kind: Service
metadata:
  name: gateway
spec:
  clusterIP: None
  # A gateway that is warming up holds calls, which is better than a refusal.
  publishNotReadyAddresses: true
  selector: {app.kubernetes.io/component: gateway}
  ports:
    - {name: grpc, port: 9820}
    - {name: http, port: 9821}
---
# Curio sends no credentials, so this is all that guards port 9820.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: sluice
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/name: sluice}
  ingress:
    - from:
        - podSelector:
            matchLabels: {app.kubernetes.io/name: sluice}
    - from:
        - namespaceSelector:
            matchLabels: {sluice-client: "true"}
      ports: [{port: 9820}, {port: 9821}]

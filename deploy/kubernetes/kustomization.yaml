# See docs/containers.md for the namespace, the secret and the claim that these expect.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: sluice
resources: [network.yaml, gateway.yaml, synth.yaml, gpu.yaml]

images:
  - {name: sluice, newName: sluice, newTag: 0.2.0}

configMapGenerator:
  - {name: sluice, files: [sluice.conf]}

patches:
  - {path: node.yaml, target: {kind: StatefulSet}}

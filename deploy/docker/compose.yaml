# A cluster of three on one machine with an NVIDIA card. See docs/containers.md.
name: sluice

x-node: &node
  image: sluice:0.2.0
  init: true
  restart: unless-stopped
  # Above jobs.drain-timeout.
  stop_grace_period: 12m
  depends_on:
    certificates: {condition: service_completed_successfully}

x-certificates: &certificates {type: volume, source: certificates, target: /etc/sluice, read_only: true}

x-params: &params
  type: bind
  source: ${FIL_PROOFS_PARAMETER_CACHE:-/var/tmp/filecoin-proof-parameters}
  target: /params
  read_only: true

services:
  # Runs once. The authority's key is thrown away, since every node can read this volume.
  certificates:
    image: sluice:0.2.0
    build: {context: ../.., dockerfile: deploy/docker/Dockerfile}
    working_dir: /etc/sluice
    entrypoint: [sh, -ec]
    command: ["test -f gpu.pem || sluice cluster init --dir . gateway synth gpu; rm -fv authority.key"]
    volumes: ["certificates:/etc/sluice"]

  gateway:
    <<: *node
    command:
      - serve
      - --roles=gateway,coordinator
      - --bind=gateway
      - --certificate=/etc/sluice/gateway.pem
      - --listen=0.0.0.0:9820
      - --http=0.0.0.0:9821
      - --data-dir=/var/lib/sluice
    ports: ["127.0.0.1:9820:9820", "127.0.0.1:9821:9821"]
    volumes: [*certificates, *params, "gateway:/var/lib/sluice"]

  synth:
    <<: *node
    command: [serve, --roles=synth, --bind=synth, --join=gateway, --certificate=/etc/sluice/synth.pem]
    mem_limit: 24g
    volumes: [*certificates]

  gpu:
    <<: *node
    command: [serve, --roles=gpu, --bind=gpu, --join=gateway, --certificate=/etc/sluice/gpu.pem, --backend=cuda]
    ulimits: {memlock: -1}
    deploy:
      resources:
        reservations:
          devices: [{driver: nvidia, count: all, capabilities: [gpu]}]
    volumes: [*certificates, *params, "gpu:/var/lib/sluice"]

volumes:
  certificates:
  gateway:
  gpu:

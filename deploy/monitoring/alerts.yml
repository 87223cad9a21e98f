# docs/operations.md says what to do about each. Every gateway reports all nodes and workers, hence the min and max.
groups:
  - name: sluice
    rules:
      - alert: SluicePostFailed
        expr: increase(cuzk_proofs_failed{proof_kind=~"window_post|winning_post"}[10m]) > 0
        labels: {severity: critical}
        annotations:
          summary: "A {{ $labels.proof_kind }} failed on {{ $labels.instance }}"

      # A WindowPoSt deadline lasts 30 minutes, and an epoch 30 seconds.
      - alert: SluicePostLate
        expr: >-
          sluice_oldest_job_age_seconds{proof_kind="window_post"} > 600
          or sluice_oldest_job_age_seconds{proof_kind="winning_post"} > 15
          or rate(cuzk_proof_duration_seconds_sum{proof_kind="winning_post"}[10m])
          / rate(cuzk_proof_duration_seconds_count{proof_kind="winning_post"}[10m]) > 10
        labels: {severity: critical}
        annotations:
          summary: "A {{ $labels.proof_kind }} is late on {{ $labels.instance }}"

      # The circuit "any" stands for all where a gateway has no parameters. One that is starting has five minutes.
      - alert: SluiceCannotProvePost
        expr: >-
          sluice_can_prove{circuit!~"(porep|snap)-.*"} == 0
          unless on (instance, circuit) sluice_covered_by_upstream == 1
          unless on (instance) (sluice_ready == 0 and cuzk_uptime_seconds < 300)
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} cannot prove {{ $labels.circuit }}"

      - alert: SluiceCanaryFailed
        expr: >-
          sluice_canary_state{state="failed"} == 1
          unless on (instance, circuit) sluice_covered_by_upstream == 1
        labels: {severity: critical}
        annotations:
          summary: "The canary of {{ $labels.circuit }} failed on {{ $labels.instance }}"

      # A failure is only a warning where an upstream would answer the real request.
      - alert: SluiceCanaryInDoubt
        expr: >-
          sluice_canary_state{state="overdue"} == 1
          or (sluice_canary_state{state="failed"} == 1 and on (instance, circuit) sluice_covered_by_upstream == 1)
        labels: {severity: warning}
        annotations:
          summary: "The canary of {{ $labels.circuit }} on {{ $labels.instance }}: {{ $labels.state }}"

      - alert: SluiceNoPostRequest
        expr: max by (miner) (sluice_chain_partitions_unrequested > 0)
        labels: {severity: critical}
        annotations:
          summary: "No WindowPoSt request has come for {{ $labels.miner }}"

      - alert: SluiceDeadlineRunningOut
        expr: max by (miner) (sluice_chain_partitions_at_risk > 0)
        labels: {severity: critical}
        annotations:
          summary: "Time is running out for a deadline of {{ $labels.miner }}"

      - alert: SluiceDeadlineMissed
        expr: max by (miner) (sluice_chain_partitions_missed > 0)
        labels: {severity: critical}
        annotations:
          summary: "A WindowPoSt of {{ $labels.miner }} was missed"

      - alert: SluiceSectorDiffers
        expr: max by (miner) (sluice_chain_sectors_wrong > 0)
        labels: {severity: critical}
        annotations:
          summary: "The chain would reject a proof of {{ $labels.miner }}"

      - alert: SluiceChainUnreadable
        expr: max by (gateway) (sluice_chain_fault) == 1
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.gateway }} cannot follow the chain"

      - alert: SluiceCannotProveSealing
        expr: >-
          sluice_can_prove{circuit=~"(porep|snap)-.*"} == 0
          unless on (instance, circuit) sluice_covered_by_upstream == 1
          unless on (instance) (sluice_ready == 0 and cuzk_uptime_seconds < 300)
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} cannot prove {{ $labels.circuit }}"

      - alert: SluiceUpstreamDown
        expr: sluice_upstream_up == 0 and on (instance) sluice_upstream_in_use == 1
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "The upstream of {{ $labels.instance }} does not answer"

      - alert: SluiceUpstreamPostFailed
        expr: >-
          sum by (instance, proof_kind) (increase(sluice_route_answers_total{prover="upstream",
          verdict=~"failed|invalid", proof_kind=~"window_post|winning_post"}[10m])) > 0
        labels: {severity: critical}
        annotations:
          summary: "The upstream of {{ $labels.instance }} failed a {{ $labels.proof_kind }}"

      - alert: SluiceUpstreamDisagrees
        expr: sum by (instance) (increase(sluice_route_disagreements_total[1h])) > 0
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} and its upstream disagree"

      - alert: SluiceFallingBack
        expr: sum by (instance) (increase(sluice_route_fallbacks_total[1h])) > 0
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} has had to ask its upstream"

      - alert: SluiceCpuFallback
        expr: max by (worker) (sluice_worker_cpu_fallback) == 1
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.worker }} has fallen back to the CPU"

      - alert: SluiceDiskFull
        expr: sluice_disk_full == 1
        labels: {severity: critical}
        annotations:
          summary: "The disk of {{ $labels.instance }} is full"

      - alert: SluiceDamageSetAside
        expr: sluice_damage_set_aside == 1
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} has set damaged state aside"

      - alert: SluiceNodeUnhealthy
        expr: min by (node) (sluice_node_healthy) == 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.node }} has an actor that does not come back"

      - alert: SluiceGatewayDown
        expr: up{job="sluice"} == 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} does not answer"

      - alert: SluiceGatewayNotReady
        expr: sluice_ready == 0
        for: 15m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} is not ready"

      - alert: SluiceDeviceOutOfService
        expr: max by (worker) (sluice_worker_mode{role="gpu", mode=~"set_aside|lost"}) == 1
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.worker }} is out of service"

      - alert: SluiceSynthesisSetAside
        expr: max by (worker) (sluice_worker_mode{role="synth", mode="set_aside"}) == 1
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.worker }} is set aside"

      - alert: SluiceDeviceRestarting
        expr: max by (node) (increase(sluice_node_restarts[30m])) > 2
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.node }} keeps restarting"

      - alert: SluiceNodeUnreachable
        expr: min by (node) (sluice_node_up) == 0
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.node }} is unreachable"

      - alert: SluiceQueueGrowing
        expr: cuzk_queue_depth > 20 and deriv(cuzk_queue_depth[30m]) > 0
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: "Jobs reach {{ $labels.instance }} faster than they are proved"

      - alert: SluiceMemoryUnaccounted
        expr: >-
          max by (node) (sluice_node_unaccounted_bytes) > 2 * 1024 ^ 3
          and max by (node) (sluice_node_unaccounted_bytes / sluice_node_resident_bytes) > 0.25
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.node }} holds {{ $value | humanize1024 }}B that it cannot account for"

      - alert: SluiceCertificateExpiring
        expr: min by (node) (sluice_certificate_expiry_timestamp_seconds) - time() < 30 * 86400
        labels: {severity: warning}
        annotations:
          summary: "The certificate of {{ $labels.node }} expires within 30 days"

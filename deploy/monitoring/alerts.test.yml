# promtool test rules alerts.test.yml
rule_files: [alerts.yml]

tests:
  - name: a failed PoSt, but neither failed sealing nor a restart
    interval: 1m
    input_series:
      - series: cuzk_proofs_failed{proof_kind="window_post", instance="a"}
        values: 0x4 1x20
      - series: cuzk_proofs_failed{proof_kind="winning_post", instance="a"}
        values: 2x4 0x20
      - series: cuzk_proofs_failed{proof_kind="porep_c2", instance="a"}
        values: 0+1x25
    alert_rule_test:
      - {eval_time: 4m, alertname: SluicePostFailed, exp_alerts: []}
      - eval_time: 6m
        alertname: SluicePostFailed
        exp_alerts:
          - exp_labels: {severity: critical, proof_kind: window_post, instance: a}
            exp_annotations: {summary: A window_post failed on a}
      - {eval_time: 20m, alertname: SluicePostFailed, exp_alerts: []}

  - name: a WindowPoSt that waits, and a WinningPoSt that was slow between two scrapes
    interval: 1m
    input_series:
      - series: sluice_oldest_job_age_seconds{proof_kind="window_post", instance="a"}
        values: 0+60x12 0x20
      - series: cuzk_proof_duration_seconds_sum{proof_kind="winning_post", instance="a"}
        values: 0x2 1x20 21x9
      - series: cuzk_proof_duration_seconds_count{proof_kind="winning_post", instance="a"}
        values: 0x2 1x20 2x9
    alert_rule_test:
      - {eval_time: 9m, alertname: SluicePostLate, exp_alerts: []}
      - eval_time: 11m
        alertname: SluicePostLate
        exp_alerts:
          - exp_labels: {severity: critical, proof_kind: window_post, instance: a}
            exp_annotations: {summary: A window_post is late on a}
      - eval_time: 26m
        alertname: SluicePostLate
        exp_alerts:
          - exp_labels: {severity: critical, proof_kind: winning_post, instance: a}
            exp_annotations: {summary: A winning_post is late on a}

  - name: a canary that fails until one passes, one that is overdue, and one that fails before an upstream
    interval: 1m
    input_series:
      - series: sluice_canary_state{circuit="wpost-32g", state="failed", instance="a"}
        values: 1 1 stale
      - series: sluice_canary_state{circuit="wpost-32g", state="passed", instance="a"}
        values: _ _ 1 1
      - series: sluice_canary_state{circuit="wpost-32g", state="overdue", instance="b"}
        values: 1x3
      - series: sluice_canary_state{circuit="wpost-32g", state="failed", instance="c"}
        values: 1x3
      - series: sluice_covered_by_upstream{circuit="wpost-32g", instance="c"}
        values: 1x3
    alert_rule_test:
      - eval_time: 1m
        alertname: SluiceCanaryFailed
        exp_alerts:
          - exp_labels: {severity: critical, circuit: wpost-32g, state: failed, instance: a}
            exp_annotations: {summary: The canary of wpost-32g failed on a}
      - {eval_time: 3m, alertname: SluiceCanaryFailed, exp_alerts: []}
      - eval_time: 1m
        alertname: SluiceCanaryInDoubt
        exp_alerts:
          - exp_labels: {severity: warning, circuit: wpost-32g, state: overdue, instance: b}
            exp_annotations: {summary: "The canary of wpost-32g on b: overdue"}
          - exp_labels: {severity: warning, circuit: wpost-32g, state: failed, instance: c}
            exp_annotations: {summary: "The canary of wpost-32g on c: failed"}

  - name: deadlines that one gateway knows to be in trouble, while another cannot read the chain
    interval: 1m
    input_series:
      - series: sluice_chain_partitions_unrequested{miner="f01000", instance="a"}
        values: 0 2
      - series: sluice_chain_partitions_at_risk{miner="f01000", instance="a"}
        values: 0 2
      - series: sluice_chain_partitions_missed{miner="f01000", instance="a"}
        values: 0 2
      - series: sluice_chain_sectors_wrong{miner="f01000", instance="a"}
        values: 0 2
      - series: sluice_chain_partitions_missed{miner="f01000", instance="b"}
        values: NaN NaN
      - series: sluice_chain_fault{gateway="b", instance="a"}
        values: 0 1
    alert_rule_test:
      - {eval_time: 0m, alertname: SluiceDeadlineMissed, exp_alerts: []}
      - eval_time: 1m
        alertname: SluiceNoPostRequest
        exp_alerts:
          - exp_labels: {severity: critical, miner: f01000}
            exp_annotations: {summary: No WindowPoSt request has come for f01000}
      - eval_time: 1m
        alertname: SluiceDeadlineRunningOut
        exp_alerts:
          - exp_labels: {severity: critical, miner: f01000}
            exp_annotations: {summary: Time is running out for a deadline of f01000}
      - eval_time: 1m
        alertname: SluiceDeadlineMissed
        exp_alerts:
          - exp_labels: {severity: critical, miner: f01000}
            exp_annotations: {summary: A WindowPoSt of f01000 was missed}
      - eval_time: 1m
        alertname: SluiceSectorDiffers
        exp_alerts:
          - exp_labels: {severity: critical, miner: f01000}
            exp_annotations: {summary: The chain would reject a proof of f01000}
      - eval_time: 1m
        alertname: SluiceChainUnreadable
        exp_alerts:
          - exp_labels: {severity: warning, gateway: b}
            exp_annotations: {summary: b cannot follow the chain}

  - name: a gateway that stays down or cold, but not one that restarts
    interval: 1m
    input_series:
      - series: up{job="sluice", instance="a"}
        values: 1 0 1 0x20
      - series: sluice_ready{instance="b"}
        values: 0x20
    alert_rule_test:
      - {eval_time: 1m, alertname: SluiceGatewayDown, exp_alerts: []}
      - eval_time: 5m
        alertname: SluiceGatewayDown
        exp_alerts:
          - exp_labels: {severity: critical, job: sluice, instance: a}
            exp_annotations: {summary: a does not answer}
      - {eval_time: 12m, alertname: SluiceGatewayNotReady, exp_alerts: []}
      - eval_time: 16m
        alertname: SluiceGatewayNotReady
        exp_alerts:
          - exp_labels: {severity: critical, instance: b}
            exp_annotations: {summary: b is not ready}

  - name: a device that is set aside, once for two gateways, but not a cordoned one
    interval: 1m
    input_series:
      - series: sluice_worker_mode{worker="x", role="gpu", mode="set_aside", instance="a"}
        values: 1x5
      - series: sluice_worker_mode{worker="x", role="gpu", mode="set_aside", instance="b"}
        values: 1x5
      - series: sluice_worker_mode{worker="z", role="gpu", mode="cordoned", instance="a"}
        values: 1x5
    alert_rule_test:
      - {eval_time: 1m, alertname: SluiceDeviceOutOfService, exp_alerts: []}
      - eval_time: 3m
        alertname: SluiceDeviceOutOfService
        exp_alerts:
          - exp_labels: {severity: critical, worker: x}
            exp_annotations: {summary: x is out of service}

  - name: a device that restarts again and again, but not once
    interval: 1m
    input_series:
      - series: sluice_node_restarts{node="x"}
        values: 0+1x30
      - series: sluice_node_restarts{node="z"}
        values: 0x9 1x20
    alert_rule_test:
      - eval_time: 30m
        alertname: SluiceDeviceRestarting
        exp_alerts:
          - exp_labels: {severity: warning, node: x}
            exp_annotations: {summary: x keeps restarting}

  - name: a node that one gateway cannot reach
    interval: 1m
    input_series:
      - series: sluice_node_up{node="x", instance="a"}
        values: 1x9
      - series: sluice_node_up{node="x", instance="b"}
        values: 1 0x8
    alert_rule_test:
      - {eval_time: 2m, alertname: SluiceNodeUnreachable, exp_alerts: []}
      - eval_time: 4m
        alertname: SluiceNodeUnreachable
        exp_alerts:
          - exp_labels: {severity: warning, node: x}
            exp_annotations: {summary: x is unreachable}

  - name: a queue that grows, but not a long one that shrinks
    interval: 1m
    input_series:
      - series: cuzk_queue_depth{instance="a"}
        values: 0+2x60
      - series: cuzk_queue_depth{instance="b"}
        values: 200-2x60
    alert_rule_test:
      - {eval_time: 30m, alertname: SluiceQueueGrowing, exp_alerts: []}
      - eval_time: 45m
        alertname: SluiceQueueGrowing
        exp_alerts:
          - exp_labels: {severity: warning, instance: a}
            exp_annotations: {summary: Jobs reach a faster than they are proved}

  - name: memory that is unaccounted for, unless it is a small share
    interval: 1m
    input_series:
      - series: sluice_node_unaccounted_bytes{node="x"}
        values: 4294967296x20
      - series: sluice_node_resident_bytes{node="x"}
        values: 8589934592x20
      - series: sluice_node_unaccounted_bytes{node="z"}
        values: 4294967296x20
      - series: sluice_node_resident_bytes{node="z"}
        values: 68719476736x20
    alert_rule_test:
      - eval_time: 16m
        alertname: SluiceMemoryUnaccounted
        exp_alerts:
          - exp_labels: {severity: warning, node: x}
            exp_annotations: {summary: x holds 4GiB that it cannot account for}

  - name: a certificate as it enters its last 30 days
    interval: 1m
    input_series:
      - series: sluice_certificate_expiry_timestamp_seconds{node="x"}
        values: 2592300x10
    alert_rule_test:
      - {eval_time: 4m, alertname: SluiceCertificateExpiring, exp_alerts: []}
      - eval_time: 6m
        alertname: SluiceCertificateExpiring
        exp_alerts:
          - exp_labels: {severity: warning, node: x}
            exp_annotations: {summary: The certificate of x expires within 30 days}

  - name: the gateway that cannot prove a circuit, but not the one that can
    interval: 1m
    input_series:
      - series: sluice_can_prove{circuit="wpost-32g", instance="a"}
        values: 1x2 0x9
      - series: sluice_can_prove{circuit="wpost-32g", instance="b"}
        values: 1x12
      - series: sluice_can_prove{circuit="snap-32g", instance="b"}
        values: 1x2 0x9
    alert_rule_test:
      - {eval_time: 2m, alertname: SluiceCannotProvePost, exp_alerts: []}
      - eval_time: 4m
        alertname: SluiceCannotProvePost
        exp_alerts:
          - exp_labels: {severity: critical, circuit: wpost-32g, instance: a}
            exp_annotations: {summary: a cannot prove wpost-32g}
      - {eval_time: 4m, alertname: SluiceCannotProveSealing, exp_alerts: []}
      - eval_time: 9m
        alertname: SluiceCannotProveSealing
        exp_alerts:
          - exp_labels: {severity: warning, circuit: snap-32g, instance: b}
            exp_annotations: {summary: b cannot prove snap-32g}

  - name: a gateway with no parameters, and one whose start drags on, but not at first
    interval: 1m
    input_series:
      - series: sluice_can_prove{circuit="any", instance="a"}
        values: 0x9
      - series: sluice_ready{instance="a"}
        values: 1x9
      - series: cuzk_uptime_seconds{instance="a"}
        values: 0+60x9
      - series: sluice_can_prove{circuit="winning-32g", instance="b"}
        values: 0x9
      - series: sluice_ready{instance="b"}
        values: 0x9
      - series: cuzk_uptime_seconds{instance="b"}
        values: 0+60x9
    alert_rule_test:
      - {eval_time: 0m, alertname: SluiceCannotProvePost, exp_alerts: []}
      - eval_time: 4m
        alertname: SluiceCannotProvePost
        exp_alerts:
          - exp_labels: {severity: critical, circuit: any, instance: a}
            exp_annotations: {summary: a cannot prove any}
      - eval_time: 7m
        alertname: SluiceCannotProvePost
        exp_alerts:
          - exp_labels: {severity: critical, circuit: any, instance: a}
            exp_annotations: {summary: a cannot prove any}
          - exp_labels: {severity: critical, circuit: winning-32g, instance: b}
            exp_annotations: {summary: b cannot prove winning-32g}

  - name: a full disk and damage, while they last
    interval: 1m
    input_series:
      - series: sluice_disk_full{instance="a"}
        values: 0 1 0
      - series: sluice_damage_set_aside{instance="a"}
        values: 0 1 0
    alert_rule_test:
      - eval_time: 1m
        alertname: SluiceDiskFull
        exp_alerts:
          - exp_labels: {severity: critical, instance: a}
            exp_annotations: {summary: The disk of a is full}
      - eval_time: 1m
        alertname: SluiceDamageSetAside
        exp_alerts:
          - exp_labels: {severity: warning, instance: a}
            exp_annotations: {summary: a has set damaged state aside}
      - {eval_time: 2m, alertname: SluiceDiskFull, exp_alerts: []}
      - {eval_time: 2m, alertname: SluiceDamageSetAside, exp_alerts: []}

  - name: a prover on the CPU, a synthesis worker set aside and an unhealthy node, but not sound ones
    interval: 1m
    input_series:
      - series: sluice_worker_cpu_fallback{worker="x", instance="a"}
        values: 1x5
      - series: sluice_worker_cpu_fallback{worker="z", instance="a"}
        values: 0x5
      - series: sluice_worker_mode{worker="s", role="synth", mode="set_aside", instance="a"}
        values: 1x5
      - series: sluice_worker_mode{worker="t", role="synth", mode="serving", instance="a"}
        values: 1x5
      - series: sluice_node_healthy{node="x", instance="a"}
        values: 0x5
      - series: sluice_node_healthy{node="z", instance="a"}
        values: 1x5
    alert_rule_test:
      - eval_time: 3m
        alertname: SluiceCpuFallback
        exp_alerts:
          - exp_labels: {severity: critical, worker: x}
            exp_annotations: {summary: x has fallen back to the CPU}
      - eval_time: 3m
        alertname: SluiceSynthesisSetAside
        exp_alerts:
          - exp_labels: {severity: critical, worker: s}
            exp_annotations: {summary: s is set aside}
      - eval_time: 3m
        alertname: SluiceNodeUnhealthy
        exp_alerts:
          - exp_labels: {severity: critical, node: x}
            exp_annotations: {summary: x has an actor that does not come back}

  # What is routed to an upstream is not lost with Sluice's provers, but with the upstream.
  - interval: 1m
    input_series:
      - {series: 'sluice_can_prove{instance="a", circuit="wpost-32g"}', values: "0x10"}
      - {series: 'sluice_covered_by_upstream{instance="a", circuit="wpost-32g"}', values: "1x10"}
      - {series: 'sluice_upstream_up{instance="a"}', values: "0x10"}
      - {series: 'sluice_upstream_in_use{instance="a"}', values: "1x5 0x5"}
      - series: 'sluice_route_answers_total{instance="a", prover="upstream", verdict="invalid", proof_kind="window_post"}'
        values: "0 1x9"
      - series: 'sluice_route_answers_total{instance="b", prover="sluice", verdict="failed", proof_kind="window_post"}'
        values: "0 1x9"
      - {series: 'sluice_route_disagreements_total{instance="a", proof_kind="window_post"}', values: "0 1x9"}
      - {series: 'sluice_route_fallbacks_total{instance="a", proof_kind="porep_c2"}', values: "0 1x9"}
    alert_rule_test:
      - {eval_time: 4m, alertname: SluiceCannotProvePost, exp_alerts: []}
      - {eval_time: 9m, alertname: SluiceUpstreamDown, exp_alerts: []}
      - eval_time: 4m
        alertname: SluiceUpstreamDown
        exp_alerts:
          - exp_labels: {severity: critical, instance: a}
            exp_annotations: {summary: The upstream of a does not answer}
      - eval_time: 4m
        alertname: SluiceUpstreamPostFailed
        exp_alerts:
          - exp_labels: {severity: critical, instance: a, proof_kind: window_post}
            exp_annotations: {summary: The upstream of a failed a window_post}
      - eval_time: 4m
        alertname: SluiceUpstreamDisagrees
        exp_alerts:
          - exp_labels: {severity: warning, instance: a}
            exp_annotations: {summary: a and its upstream disagree}
      - eval_time: 4m
        alertname: SluiceFallingBack
        exp_alerts:
          - exp_labels: {severity: warning, instance: a}
            exp_annotations: {summary: a has had to ask its upstream}

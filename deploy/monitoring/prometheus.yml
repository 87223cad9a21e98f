# For a Prometheus on the gateway's own machine. Only gateways are scraped: each reports the whole cluster.
global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files: [alerts.yml]

scrape_configs:
  - job_name: sluice
    static_configs:
      - targets: ["127.0.0.1:9821"]
    # A gateway that serves HTTP off loopback wants a token. Copy its http-read-token, which can give no orders:
    # authorization:
    #   credentials_file: /etc/prometheus/sluice-token

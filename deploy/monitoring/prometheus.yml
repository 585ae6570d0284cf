# Merge this into your Prometheus. The file holds PARAPH_METRICS_TOKEN.
rule_files: [alerts.yml]
scrape_configs:
  - job_name: paraph
    authorization: {credentials_file: /etc/prometheus/paraph-metrics-token}
    static_configs: [{targets: ["gateway.paraph.svc:8000"]}]

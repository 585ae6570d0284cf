rule_files: [alerts.yml]
tests:
  - name: a long backlog that moves wakes nobody, and one that stands still does
    interval: 1m
    input_series:
      - {series: 'paraph_backlog_oldest_seconds{queue="verify"}', values: 600x30}
      - {series: 'paraph_decisions_total{decision="accept"}', values: 0+100x15 1500x15}
    alert_rule_test:
      - {eval_time: 14m, alertname: ParaphStalled}
      - eval_time: 25m
        alertname: ParaphStalled
        exp_alerts:
          - exp_labels: {severity: page}
            exp_annotations: {summary: "Scans wait and none finishes. Run `paraph status`."}
  - name: one gateway of two is enough
    interval: 1m
    input_series:
      - {series: 'up{job="paraph", instance="a"}', values: 0x20}
      - {series: 'up{job="paraph", instance="b"}', values: 1x10 0x10}
    alert_rule_test:
      - {eval_time: 9m, alertname: ParaphUnreachable}
      - eval_time: 15m
        alertname: ParaphUnreachable
        exp_alerts:
          - exp_labels: {severity: page}
            exp_annotations: {summary: "No gateway answers, or a store is down. Run `paraph status`."}
  - name: a dirty scanner shows as few accepts
    interval: 1m
    input_series:
      - {series: 'paraph_decisions_total{decision="accept"}', values: 0+90x60 5400+10x60}
      - {series: 'paraph_decisions_total{decision="review"}', values: 0+10x60 600+90x60}
    alert_rule_test:
      - {eval_time: 55m, alertname: ParaphFewAccepted}
      - eval_time: 110m
        alertname: ParaphFewAccepted
        exp_alerts:
          - exp_labels: {severity: ticket}
            exp_annotations: {summary: "Under 40% of scans are accepted. Check the scanners and the crops."}
  - name: one overruled audit among few is chance, and three are not
    interval: 1m
    input_series:
      - {series: paraph_audits_overruled, values: 1x9 3x9 3x9}
      - {series: paraph_audit_overrule_ratio, values: 0.1x9 0.003x9 0.03x9}
    alert_rule_test:
      - {eval_time: 5m, alertname: ParaphAuditsOverruled}
      - {eval_time: 15m, alertname: ParaphAuditsOverruled}
      - eval_time: 25m
        alertname: ParaphAuditsOverruled
        exp_alerts:
          - exp_labels: {severity: ticket}
            exp_annotations: {summary: "People reject over 1% of the accepts that they audit. See `paraph export reviews`."}

# docs/alerts.md says what each alert means, what to look at and what to do.
# Every gateway reports the whole line, so the rules take the maximum over gateways and never the sum.
groups:
  - name: paraph
    rules:
      - alert: ParaphUnreachable
        expr: absent(up{job="paraph"} == 1)
        for: 2m
        labels: {severity: page}
        annotations: {summary: "No gateway answers, or a store is down. Run `paraph status`."}
      - alert: ParaphRoleMissing
        expr: max by (role) (paraph_processes) == 0
        for: 2m
        labels: {severity: page}
        annotations: {summary: "Nothing runs the role {{ $labels.role }}."}
      - alert: ParaphStalled
        expr: |
          max(paraph_backlog_oldest_seconds{queue="verify"}) > 300
          and sum(increase(paraph_decisions_total[5m])) == 0
        for: 1m
        labels: {severity: page}
        annotations: {summary: "Scans wait and none finishes. Run `paraph status`."}
      - alert: ParaphBacklogOld
        expr: max by (queue) (paraph_backlog_oldest_seconds) > 1800
        for: 5m
        labels: {severity: ticket}
        annotations: {summary: "A job in {{ $labels.queue }} has waited over 30 minutes. Add workers."}
      - alert: ParaphScansFailed
        expr: max(paraph_failed_scans) > 0
        labels: {severity: ticket}
        annotations: {summary: "See `paraph results --decision failed`, then run `paraph retry`."}
      - alert: ParaphWebhookFailing
        expr: max(paraph_webhook_failing) > 0
        for: 10m
        labels: {severity: ticket}
        annotations: {summary: "Results are not being delivered. `paraph status` has the cause."}
      - alert: ParaphFewAccepted
        expr: |
          max(increase(paraph_decisions_total{decision="accept"}[30m]))
            < 0.4 * sum(max by (decision) (increase(paraph_decisions_total[30m])))
          and sum(max by (decision) (increase(paraph_decisions_total[30m]))) > 200
        for: 10m
        labels: {severity: ticket}
        annotations: {summary: "Under 40% of scans are accepted. Check the scanners and the crops."}
      - alert: ParaphAuditsOverruled
        expr: max(paraph_audit_overrule_ratio) > 0.01 and max(paraph_audits_overruled) >= 3
        labels: {severity: ticket}
        annotations: {summary: "People reject over 1% of the accepts that they audit. See `paraph export reviews`."}

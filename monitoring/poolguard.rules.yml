groups:
  - name: poolguard.fleet
    rules:
      # server_id is the same for every service and address that reaches one running server. This picks one name for it.
      - record: server:poolguard_name:info
        expr: topk by (server_id) (1, group by (server_id, server) (poolguard_budget_instance_connections))

      # Every scraped instance's pools, plus what PgBouncer may open, which its clients all report alike.
      - record: server:poolguard_pooled_connections:sum
        expr: |
          (
            sum by (server_id, scope, limit) (poolguard_budget_instance_connections)
            + max by (server_id, scope, limit) (poolguard_budget_pooler_connections)
          ) * on (server_id) group_left (server) server:poolguard_name:info

      - record: server:poolguard_usable_connections:min
        expr: |
          min by (server_id, scope, limit) (poolguard_budget_usable_connections)
          * on (server_id) group_left (server) server:poolguard_name:info

      # What each service takes at its configured peak and in a rollout. One with no replicas set counts as it runs now.
      - record: job_server:poolguard_peak_connections:max
        expr: |
          max by (job, server_id, scope, limit) (poolguard_budget_service_peak_connections)
          or sum by (job, server_id, scope, limit) (poolguard_budget_instance_connections)

      - record: job_server:poolguard_rollout_connections:max
        expr: |
          max by (job, server_id, scope, limit) (poolguard_budget_service_rollout_connections)
          or job_server:poolguard_peak_connections:max

      - record: server:poolguard_peak_connections:sum
        expr: |
          (
            sum by (server_id, scope, limit) (job_server:poolguard_peak_connections:max)
            + max by (server_id, scope, limit) (poolguard_budget_pooler_connections)
          ) * on (server_id) group_left (server) server:poolguard_name:info

      - record: server:poolguard_rollout_connections:sum
        expr: |
          (
            sum by (server_id, scope, limit) (job_server:poolguard_rollout_connections:max)
            + max by (server_id, scope, limit) (poolguard_budget_pooler_connections)
          ) * on (server_id) group_left (server) server:poolguard_name:info

      - record: job_pool:poolguard_demand_connections:sum
        expr: sum by (job, pool) (poolguard_demand_connections)

      # The pools whose raised risk has a cause that poolguard.ignore accepts.
      - record: instance_pool:poolguard_accepted_cause:info
        expr: poolguard_cause and on (job, instance, pool, cause) label_replace(poolguard_accepted, "cause", "$1", "id", "(.*)")

      # An instance forgets its peak when it is replaced; these do not.
      - record: job_pool:poolguard_recommended_connections:max
        expr: max by (job, pool) (poolguard_recommended_connections)

      - record: job_pool:poolguard_recommended_connections:max1w
        expr: max_over_time(job_pool:poolguard_recommended_connections:max[1w])

  - name: poolguard.alerts
    rules:
      # The cause is looked up and is no label, since an alert whose labels change begins anew.
      - alert: PoolGuardExhaustion
        expr: max by (job, instance, pool) (poolguard_risk) >= 3
        for: 30s
        labels:
          severity: critical
        annotations:
          summary: >-
            Pool {{ $labels.pool }} of {{ $labels.job }} is running dry on {{ $labels.instance }}. The cause is
            {{ with printf "poolguard_cause{job=%q,instance=%q,pool=%q}" $labels.job $labels.instance $labels.pool | query }}
            {{- . | first | label "cause" }}{{ else }}not decided yet{{ end }}.

      - alert: PoolGuardExhaustionForecast
        expr: |
          min by (job, instance, pool) (poolguard_time_to_exhaustion_seconds) > 0 < 300
          unless on (job, instance, pool) instance_pool:poolguard_accepted_cause:info
        for: 1m
        labels:
          severity: warning
        annotations:
          summary: >-
            Pool {{ $labels.pool }} of {{ $labels.job }} will be full on {{ $labels.instance }} in {{ $value | humanizeDuration }}. The cause is
            {{ with printf "poolguard_cause{job=%q,instance=%q,pool=%q}" $labels.job $labels.instance $labels.pool | query }}
            {{- . | first | label "cause" }}{{ else }}not decided yet{{ end }}.

      - alert: PoolGuardLeak
        expr: max by (job, pool) (poolguard_leaked_connections unless on (job, instance, pool) poolguard_accepted{id="connection-leak"}) > 0
        for: 1m
        labels:
          severity: warning
        annotations:
          summary: Pool {{ $labels.pool }} of {{ $labels.job }} has leaked {{ $value }} connections.

      # An evicted connection no longer counts as leaked, but the code still leaks.
      - alert: PoolGuardLeakReclaimed
        expr: |
          sum by (job, pool) (
            increase(poolguard_protection_reclaimed_total[10m])
            unless on (job, instance, pool) poolguard_accepted{id="connection-leak"}
          ) > 0
        labels:
          severity: warning
        annotations:
          summary: Protection is evicting leaked connections of pool {{ $labels.pool }} of {{ $labels.job }}.

      - alert: PoolGuardElevatedRisk
        expr: |
          max by (job, pool) (
            poolguard_risk unless on (job, instance, pool) instance_pool:poolguard_accepted_cause:info
          ) == 2
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: Pool {{ $labels.pool }} of {{ $labels.job }} has had no slack for ten minutes.

      # The risk reads 0 while Pool Guard cannot see, so the alerts above would stay silent.
      - alert: PoolGuardBlind
        expr: group by (job, instance) (poolguard_report_stale_seconds > 0 or poolguard_findings{id="guard-fault",severity!="info"} > 0)
        for: 1m
        labels:
          severity: warning
        annotations:
          summary: Pool Guard cannot see all pools of {{ $labels.job }} on {{ $labels.instance }}. Go by the hikaricp meters.

      - alert: PoolGuardBudgetExceeded
        expr: |
          max by (job, server, scope) (
            (poolguard_budget_status == 3 unless on (job, instance, server) poolguard_accepted{id="budget-exceeded"})
            or (poolguard_budget_status == 2 unless on (job, instance, server) poolguard_accepted{id="budget-exceeded-during-rollout"})
          )
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: At its peak or in a rollout, {{ $labels.job }} would not fit the {{ $labels.scope }} limit of {{ $labels.server }}.

      - alert: PoolGuardFleetOverLimit
        expr: server:poolguard_pooled_connections:sum > server:poolguard_usable_connections:min
        for: 2m
        labels:
          severity: critical
        annotations:
          summary: The running pools of all services can open {{ $value }} connections, over the {{ $labels.scope }} limit of {{ $labels.server }}.

      - alert: PoolGuardPeaksOverLimit
        expr: server:poolguard_peak_connections:sum > server:poolguard_usable_connections:min
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: At their peaks all services together need {{ $value }} connections, over the {{ $labels.scope }} limit of {{ $labels.server }}.

      - alert: PoolGuardRolloutsOverLimit
        expr: |
          server:poolguard_rollout_connections:sum > server:poolguard_usable_connections:min
          unless server:poolguard_peak_connections:sum > server:poolguard_usable_connections:min
        for: 10m
        labels:
          severity: info
        annotations:
          summary: Rolled out together at their peaks, all services need {{ $value }} connections, over the {{ $labels.scope }} limit of {{ $labels.server }}.

      - alert: PoolGuardPoolBelowWeeklyPeak
        expr: job_pool:poolguard_recommended_connections:max1w > max by (job, pool) (poolguard_max_connections)
        for: 1h
        labels:
          severity: info
        annotations:
          summary: Pool {{ $labels.pool }} of {{ $labels.job }} is smaller than the {{ $value }} that was recommended within the last week.

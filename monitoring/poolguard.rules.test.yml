rule_files:
  - poolguard.rules.yml
evaluation_interval: 30s
group_eval_order: [poolguard.fleet, poolguard.alerts]
tests:
  # Each service fits by itself, and together they do not. A pooler's ceiling counts once.
  - interval: 1m
    input_series:
      - series: 'poolguard_budget_instance_connections{job="shop",instance="a",server="db:5432",server_id="x",scope="server"}'
        values: 40x20
      - series: 'poolguard_budget_pooler_connections{job="shop",instance="a",server="db:5432",server_id="x",scope="server"}'
        values: 0x20
      - series: 'poolguard_budget_usable_connections{job="shop",instance="a",server="db:5432",server_id="x",scope="server"}'
        values: 97x20
      - series: 'poolguard_budget_instance_connections{job="shop",instance="b",server="db:5432",server_id="x",scope="server"}'
        values: 40x20
      - series: 'poolguard_budget_pooler_connections{job="shop",instance="b",server="db:5432",server_id="x",scope="server"}'
        values: 0x20
      - series: 'poolguard_budget_usable_connections{job="shop",instance="b",server="db:5432",server_id="x",scope="server"}'
        values: 97x20
      - series: 'poolguard_budget_instance_connections{job="mail",instance="c",server="db:5432",server_id="x",scope="server"}'
        values: 0x4 30x15
      - series: 'poolguard_budget_pooler_connections{job="mail",instance="c",server="db:5432",server_id="x",scope="server"}'
        values: 0x20
      - series: 'poolguard_budget_usable_connections{job="mail",instance="c",server="db:5432",server_id="x",scope="server"}'
        values: 97x20
      - series: 'poolguard_budget_instance_connections{job="shop",instance="a",server="replica:5432",server_id="y",scope="server"}'
        values: 0x20
      - series: 'poolguard_budget_pooler_connections{job="shop",instance="a",server="replica:5432",server_id="y",scope="server"}'
        values: 60x20
      - series: 'poolguard_budget_usable_connections{job="shop",instance="a",server="replica:5432",server_id="y",scope="server"}'
        values: 97x20
      - series: 'poolguard_budget_instance_connections{job="shop",instance="b",server="replica:5432",server_id="y",scope="server"}'
        values: 0x20
      - series: 'poolguard_budget_pooler_connections{job="shop",instance="b",server="replica:5432",server_id="y",scope="server"}'
        values: 60x20
      - series: 'poolguard_budget_usable_connections{job="shop",instance="b",server="replica:5432",server_id="y",scope="server"}'
        values: 97x20
    promql_expr_test:
      - expr: server:poolguard_pooled_connections:sum
        eval_time: 10m
        exp_samples:
          - labels: 'server:poolguard_pooled_connections:sum{server="db:5432",server_id="x",scope="server"}'
            value: 110
          - labels: 'server:poolguard_pooled_connections:sum{server="replica:5432",server_id="y",scope="server"}'
            value: 60
    alert_rule_test:
      - eval_time: 4m
        alertname: PoolGuardFleetOverLimit
        exp_alerts: []
      - eval_time: 10m
        alertname: PoolGuardFleetOverLimit
        exp_alerts:
          - exp_labels: {severity: critical, server: "db:5432", server_id: x, scope: server}
            exp_annotations:
              summary: The running pools of all services can open 110 connections, over the server limit of db:5432.

  # A leak that ends in exhaustion.
  - interval: 1m
    input_series:
      - series: 'poolguard_risk{job="shop",instance="a",pool="main"}'
        values: 1 1 2x12 4x5
      # The alert goes on through a change of cause, and takes no other instance's.
      - series: 'poolguard_cause{job="shop",instance="a",pool="main",cause="slow-database"}'
        values: _x15 1 stale
      - series: 'poolguard_cause{job="shop",instance="a",pool="main",cause="connection-leak"}'
        values: _x16 1x3
      - series: 'poolguard_cause{job="shop",instance="b",pool="main",cause="borrow-flood"}'
        values: 1x20
      - series: 'poolguard_leaked_connections{job="shop",instance="a",pool="main"}'
        values: 0 0 3x18
      - series: 'poolguard_time_to_exhaustion_seconds{job="shop",instance="a",pool="main"}'
        values: _ _ 780-60x12
      - series: 'poolguard_demand_connections{job="shop",instance="a",pool="main"}'
        values: 4x20
      - series: 'poolguard_demand_connections{job="shop",instance="b",pool="main"}'
        values: 5x20
      - series: 'poolguard_budget_status{job="shop",server="db:5432",scope="role"}'
        values: 1 1 2x18
    promql_expr_test:
      - expr: job_pool:poolguard_demand_connections:sum
        eval_time: 1m
        exp_samples:
          - labels: 'job_pool:poolguard_demand_connections:sum{job="shop",pool="main"}'
            value: 9
    alert_rule_test:
      - eval_time: 1m
        alertname: PoolGuardLeak
        exp_alerts: []
      - eval_time: 4m
        alertname: PoolGuardLeak
        exp_alerts:
          - exp_labels: {severity: warning, job: shop, pool: main}
            exp_annotations:
              summary: Pool main of shop has leaked 3 connections.
      - eval_time: 9m
        alertname: PoolGuardExhaustionForecast
        exp_alerts: []
      - eval_time: 13m
        alertname: PoolGuardExhaustionForecast
        exp_alerts:
          - exp_labels: {severity: warning, job: shop, instance: a, pool: main}
            exp_annotations:
              summary: Pool main of shop will be full on a in 2m 0s. The cause is not decided yet.
      - eval_time: 11m
        alertname: PoolGuardElevatedRisk
        exp_alerts: []
      - eval_time: 13m
        alertname: PoolGuardElevatedRisk
        exp_alerts:
          - exp_labels: {severity: warning, job: shop, pool: main}
            exp_annotations:
              summary: Pool main of shop has had no slack for ten minutes.
      - eval_time: 14m
        alertname: PoolGuardExhaustion
        exp_alerts: []
      - eval_time: 16m
        alertname: PoolGuardExhaustion
        exp_alerts:
          - exp_labels: {severity: critical, job: shop, instance: a, pool: main}
            exp_annotations:
              summary: Pool main of shop is running dry on a. The cause is connection-leak.
      - eval_time: 11m
        alertname: PoolGuardBudgetExceeded
        exp_alerts: []
      - eval_time: 13m
        alertname: PoolGuardBudgetExceeded
        exp_alerts:
          - exp_labels: {severity: warning, job: shop, server: "db:5432", scope: role}
            exp_annotations:
              summary: At its peak or in a rollout, shop would not fit the role limit of db:5432.

  # One instance's report goes stale, and another meets a fault that lasts.
  - interval: 1m
    input_series:
      - series: 'poolguard_report_stale_seconds{job="shop",instance="a"}'
        values: 0 0 30+60x5
      - series: 'poolguard_report_stale_seconds{job="shop",instance="b"}'
        values: 0x7
      - series: 'poolguard_findings{job="shop",instance="b",id="guard-fault",pool="main"}'
        values: _ _ 1x5
    alert_rule_test:
      - eval_time: 2m
        alertname: PoolGuardBlind
        exp_alerts: []
      - eval_time: 4m
        alertname: PoolGuardBlind
        exp_alerts:
          - exp_labels: {severity: warning, job: shop, instance: a}
            exp_annotations:
              summary: Pool Guard cannot see all pools of shop on a. Go by the hikaricp meters.
          - exp_labels: {severity: warning, job: shop, instance: b}
            exp_annotations:
              summary: Pool Guard cannot see all pools of shop on b. Go by the hikaricp meters.

  # Few replicas run, and they fit. Two autoscalers could rise together; a third service has no replicas set.
  - interval: 1m
    input_series:
      - series: 'poolguard_budget_instance_connections{job="shop",instance="a",server="db:5432",server_id="x",scope="server"}'
        values: 10x40
      - series: 'poolguard_budget_instance_connections{job="shop",instance="b",server="db:5432",server_id="x",scope="server"}'
        values: 10x40
      - series: 'poolguard_budget_instance_connections{job="mail",instance="c",server="db:5432",server_id="x",scope="server"}'
        values: 10x40
      - series: 'poolguard_budget_instance_connections{job="jobs",instance="d",server="db:5432",server_id="x",scope="server"}'
        values: 10x40
      - series: 'poolguard_budget_pooler_connections{job="shop",instance="a",server="db:5432",server_id="x",scope="server"}'
        values: 0x40
      - series: 'poolguard_budget_usable_connections{job="shop",instance="a",server="db:5432",server_id="x",scope="server"}'
        values: 97x40
      - series: 'poolguard_budget_service_peak_connections{job="shop",instance="a",server="db:5432",server_id="x",scope="server"}'
        values: 40x40
      - series: 'poolguard_budget_service_peak_connections{job="shop",instance="b",server="db:5432",server_id="x",scope="server"}'
        values: 40x40
      - series: 'poolguard_budget_service_rollout_connections{job="shop",instance="a",server="db:5432",server_id="x",scope="server"}'
        values: 50x40
      - series: 'poolguard_budget_service_rollout_connections{job="shop",instance="b",server="db:5432",server_id="x",scope="server"}'
        values: 50x40
      - series: 'poolguard_budget_service_peak_connections{job="mail",instance="c",server="db:5432",server_id="x",scope="server"}'
        values: 40x19 60x20
      - series: 'poolguard_budget_service_rollout_connections{job="mail",instance="c",server="db:5432",server_id="x",scope="server"}'
        values: 50x19 80x20
    alert_rule_test:
      - eval_time: 15m
        alertname: PoolGuardFleetOverLimit
        exp_alerts: []
      - eval_time: 15m
        alertname: PoolGuardPeaksOverLimit
        exp_alerts: []
      - eval_time: 15m
        alertname: PoolGuardRolloutsOverLimit
        exp_alerts:
          - exp_labels: {severity: info, server: "db:5432", server_id: x, scope: server}
            exp_annotations:
              summary: Rolled out together at their peaks, all services need 110 connections, over the server limit of db:5432.
      - eval_time: 35m
        alertname: PoolGuardPeaksOverLimit
        exp_alerts:
          - exp_labels: {severity: warning, server: "db:5432", server_id: x, scope: server}
            exp_annotations:
              summary: At their peaks all services together need 110 connections, over the server limit of db:5432.
      - eval_time: 35m
        alertname: PoolGuardRolloutsOverLimit
        exp_alerts: []

  # A deploy replaces the instance that saw the peak.
  - interval: 1m
    input_series:
      - series: 'poolguard_recommended_connections{job="shop",instance="old",pool="main"}'
        values: 10 18 10 stale
      - series: 'poolguard_recommended_connections{job="shop",instance="new",pool="main"}'
        values: _x3 10x180
      - series: 'poolguard_max_connections{job="shop",instance="new",pool="main"}'
        values: _x3 10x120 18x60
    promql_expr_test:
      - expr: job_pool:poolguard_recommended_connections:max1w
        eval_time: 3h
        exp_samples:
          - labels: 'job_pool:poolguard_recommended_connections:max1w{job="shop",pool="main"}'
            value: 18
    alert_rule_test:
      - eval_time: 2h
        alertname: PoolGuardPoolBelowWeeklyPeak
        exp_alerts:
          - exp_labels: {severity: info, job: shop, pool: main}
            exp_annotations:
              summary: Pool main of shop is smaller than the 18 that was recommended within the last week.
      - eval_time: 3h
        alertname: PoolGuardPoolBelowWeeklyPeak
        exp_alerts: []

  # What is accepted raises no alert, until it empties the pool.
  - interval: 1m
    input_series:
      - series: 'poolguard_risk{job="shop",instance="a",pool="main"}'
        values: 2x20 4x5
      - series: 'poolguard_leaked_connections{job="shop",instance="a",pool="main"}'
        values: 3x26
      - series: 'poolguard_time_to_exhaustion_seconds{job="shop",instance="a",pool="main"}'
        values: 200x20
      - series: 'poolguard_cause{job="shop",instance="a",pool="main",cause="connection-leak"}'
        values: 1x26
      - series: 'poolguard_accepted{job="shop",instance="a",pool="main",id="connection-leak"}'
        values: 1x26
      - series: 'poolguard_budget_status{job="shop",instance="a",server="db:5432",scope="server"}'
        values: 3x26
      - series: 'poolguard_accepted{job="shop",instance="a",server="db:5432",id="budget-exceeded"}'
        values: 1x26
    promql_expr_test:
      - expr: ALERTS
        eval_time: 15m
        exp_samples: []
      - expr: count by (alertname) (ALERTS)
        eval_time: 24m
        exp_samples:
          - labels: '{alertname="PoolGuardExhaustion"}'
            value: 1

  # A leak that protection keeps reclaiming never shows as leaked.
  - interval: 1m
    input_series:
      - series: 'poolguard_protection_reclaimed_total{job="shop",instance="a",pool="main"}'
        values: 0x15 1+1x5
    alert_rule_test:
      - eval_time: 14m
        alertname: PoolGuardLeakReclaimed
        exp_alerts: []
      - eval_time: 18m
        alertname: PoolGuardLeakReclaimed
        exp_alerts:
          - exp_labels: {severity: warning, job: shop, pool: main}
            exp_annotations:
              summary: Protection is evicting leaked connections of pool main of shop.

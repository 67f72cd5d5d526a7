// Each limit as stacked bars, and the groups of shards.
function budgetView(budget) {
  const whose = {SERVER: 'Server limit', DATABASE: 'Limit of database', ROLE: 'Limit of role', POOLER: 'Pooler limit'}[budget.scope];
  const replicas = budget.replicas ?? 1;
  const steady = budget.required ?? budget.perReplica + budget.otherClients;
  const rollout = budget.requiredDuringRollout;
  const scale = 1.03 * Math.max(rollout ?? steady, budget.usable ?? 0);
  const row = (name, total, sum) => el('div.row',
    el('div', el('b', `${name}: ${total}${budget.usable === undefined ? '' : ' of ' + budget.usable}`), total > budget.usable && el('b', `, ${total - budget.usable} too many`), el('span.muted', ` (${sum})`)),
    bar([['dotted', budget.otherClients], ['solid', steady - budget.otherClients], ['striped', total - steady]], scale, budget.usable));
  const declared = budget.otherClients - (budget.poolerCeiling ?? 0) - budget.undeclaredClients;
  const sum = present([budget.perReplica > 0 && `${replicas} × ${budget.perReplica}`, budget.poolerCeiling && `${budget.poolerCeiling} from PgBouncer`,
    declared > 0 && `${declared} for other clients`, budget.undeclaredClients > 0 && `${budget.undeclaredClients} of undeclared clients`]).join(' + ');
  const connected = Object.entries(budget.connected ?? {}).map(([name, count]) => `${name} (${count})`).join(', ');
  return [
    el('p', badge(budget.status), whose, ' ', code(budget.name)),
    budget.reason && el('p', budget.staleSeconds === undefined ? `${budget.status === 'UNKNOWN' ? 'Not known' : 'No room'}, because ${budget.reason}.` : `Read ${duration(budget.staleSeconds)} ago; since then, ${budget.reason}.`),
    budget.usable === undefined ? budget.status === 'UNKNOWN' && note('If the server cannot be read, set poolguard.budget.max-connections.') : [
      row(budget.required === undefined ? 'This instance alone' : 'Steady', steady, sum),
      rollout > steady && row('In a rollout', rollout, `${rollout - steady} more for the surge`),
      key(present([budget.otherClients > 0 && 'dotted:Other clients', 'solid:These pools', rollout > steady && 'striped:Surge', 'mark:Limit']).map(item => item.split(':')))],
    budget.spreadOver && note(`The driver spreads the pool over ${budget.spreadOver} servers, and this is one server's share. If one fails, the others get its connections.`),
    budget.maxReplicas !== undefined && note(`Most replicas that fit: ${budget.maxReplicas}.` + (budget.maxPerReplica === undefined ? '' : ` Most connections for each of ${replicas}: ${budget.maxPerReplica}.`)
      + (budget.replicasSource === 'OBSERVED' ? ` The replica count is ${budget.observed?.estimate ? 'an estimate' : 'observed'}.` : '')),
    connected && note('Connected at the last reading: ' + connected),
  ];
}

function showBudgets(report) {
  const servers = [...new Set(report.budgets.map(budget => budget.server))];
  const card = server => keyed(server, el('div.card', el('h3', server),
    report.budgets.filter(budget => budget.server === server).map(budget => keyed(`${budget.scope} ${budget.name}`, el('div', budgetView(budget))))));
  fill(byId('budgets'), servers.length === 0 && note('There is no budget until there is a pool.'), servers.slice(0, 4).map(card),
    servers.length > 4 && fold('servers', `${servers.length - 4} more servers, none of them worse`, servers.slice(4).map(card)));
  fill(byId('shards'), report.shards.length > 0 && el('h2', 'Shards'), report.shards.map(group => el('div.card', fold('shards ' + group.name,
    [el('b', group.name), el('span', `${group.shards.length} shards; pools of ${group.poolSizeForSpike} absorb a ${percent(group.spike)} spike`)],
    table(['Pool', 'Server', 'Demand', 'Against the mean', 'Budget'], group.shards.map(shard =>
      [shard.pool, shard.server, number(shard.demand), shard.loadToMean !== undefined && shard.loadToMean + '×', badge(shard.budget)]))))));
}

// One foldable card for each pool. Only unfolded cards are drawn and refreshed, which keeps a hundred pools light.
const cards = new Map();
const RISKS = ['EXHAUSTED', 'HIGH', 'ELEVATED', 'LOW', 'UNKNOWN'];
const STATES = {
  IN_DATABASE: 'In the database', IN_TRANSACTION: 'Other work, in a transaction', NO_TRANSACTION: 'Other work, no transaction',
  OWNER_ENDED: 'Its owner has ended', LEAKED: '✕ Leaked', HELD_ON_PURPOSE: 'Held on purpose',
};

function poolCard(name) {
  const card = {head: el('summary'), figures: el('div'), charts: el('div.charts'), lists: el('div')};
  card.node = el('details.card.pool', card.head, card.figures, card.charts, card.lists);
  card.head.addEventListener('click', () => {
    card.chosen = true;
    setTimeout(refresh);
  });
  card.node.addEventListener('toggle', () => card.node.open && name in data.report.pools && showPool(name, card));
  return card;
}

function showPools(report) {
  const names = Object.keys(report.pools).sort((a, b) =>
    RISKS.indexOf(report.pools[a].risk) - RISKS.indexOf(report.pools[b].risk) || a.localeCompare(b, 'en', {numeric: true}));
  for (const [name, card] of cards) {
    if (!names.includes(name)) {
      card.plots?.destroy();
      cards.delete(name);
    }
  }
  const filter = byId('filter').value.toLowerCase();
  byId('filter').hidden = names.length < 8 && !filter;
  const nodes = names.map((name, rank) => {
    const pool = report.pools[name];
    const card = cards.get(name) ?? cards.set(name, poolCard(name)).get(name);
    fill(card.head, badge(pool.risk), el('b', name), pool.maximumPoolSize > 0 && el('span', `${pool.active} of ${pool.maximumPoolSize} in use, ${pool.waiting} waiting`),
      code(pool.cause), pool.protection?.limited.length > 0 && el('span', 'protection is limiting ' + pool.protection.limited.map(limit => limit.work).join(', ')),
      el('span.muted', pool.server));
    card.node.hidden = !name.toLowerCase().includes(filter);
    if (!card.chosen && (names.length < 3 || (rank < 3 && RISKS.indexOf(pool.risk) < 3))) card.node.open = true;
    if (card.node.open) showPool(name, card);
    return card.node;
  });
  arrange(byId('pools'), names.length > 0 ? nodes
    : [note('No pool yet. Declare a HikariDataSource bean, or pass your pool to poolGuard.watch(name, pool).')]);
}

function showPool(name, card) {
  const pool = data.report.pools[name];
  const detail = data.details.find(each => each.name === name);
  fill(card.figures, poolFigures(pool),
    detail && detail.asOf !== data.report.time && el('p.outdated', el('b', `The charts and lists below are from ${clock(detail.asOf)}.`)));
  card.charts.hidden = !detail || !pool.littlesLaw;
  if (!card.charts.hidden) {
    card.plots ??= poolCharts(card.charts);
    card.plots.show(detail.history, data.report.incidents.filter(incident => incident.pool === name));
  }
  fill(card.lists, !detail ? note(saved ? 'A saved copy holds the details of the 100 worst pools only.' : 'Loading…')
    : !pool.note && pool.littlesLaw && [usage(detail), holders(detail.holders)]);
}

// A canvas keeps the colours that it was drawn in.
matchMedia('(prefers-color-scheme: dark)').addEventListener('change', () => {
  cards.forEach(card => card.plots = card.plots?.destroy());
  showPools(data.report);
});

function poolFigures(pool) {
  const law = pool.littlesLaw;
  if (!law) return note(pool.note ?? 'No borrows yet. Send the application a request that uses the database.');
  return [
    stats([['Failed borrows', pool.timeouts?.toString()], ['Leaked', pool.leaked > 0 && pool.leaked], ['Held on purpose', pool.heldOnPurpose > 0 && pool.heldOnPurpose],
      ['Full in about', pool.forecast?.secondsToExhaustion > 0 && duration(pool.forecast.secondsToExhaustion)], ['Recommended size', pool.sizing?.shortenHoldsToMillis === undefined && pool.recommendedSize],
      ['Headroom', pool.headroom && pool.risk === 'LOW' && (pool.headroom.loadFactor < 1 ? 'none' : number(pool.headroom.loadFactor) + '× this load')]]),
    pool.sizing && el('p', pool.sizing.advice),
    note(`Average of the last ${duration(law.windowSeconds)}: `
      + (law.meanHoldMillis === undefined ? '' : `${number(law.borrowsPerSecond)} borrows a second, held ${duration(law.meanHoldMillis / 1000)} each; `)
      + `${number(law.busyConnections)} busy, demand ${law.demandIsLowerBound ? 'at least ' : ''}${number(law.demand)}.`),
    pool.note && note(pool.note),
    pool.protection && protection(pool.protection, pool.maximumPoolSize),
  ];
}

function protection(state, size) {
  const refusals = Object.entries(state.refusedByWork);
  return keyed('protection', el('div.protection', el('h3', 'Protection'),
    !state.active ? el('p', 'It is standing aside, so borrows go straight to Hikari.')
      : state.limited.length === 0 && note(`Nobody is limited. It keeps ${state.reserved} of ${size} connections for quick work.`),
    state.limited.map(limit => el('p', code(limit.work), ` is limited to ${limit.connections} of ${size} connections; it holds ${limit.holding}, with ${limit.waiting} waiting.`)),
    refusals.length > 0 && table(['Refused since start-up', 'Route'], refusals.map(([work, count]) => [number(count), code(work)])),
    state.reclaimed.length > 0 && table(['Leaked connections evicted', 'Borrowed at', 'Route or job'],
      state.reclaimed.map(leak => [number(leak.connections), code(leak.culprit) ?? el('span.muted', 'Not sampled'), code(leak.work)]))));
}

function usage(detail) {
  const sites = detail.callSites.filter(site => site.site || site.share > 0.02);
  const inDatabase = each => `${number(each.connections)} busy on average, ${percent(Math.min(1, each.inDatabase / each.connections || 0))} of it in the database`;
  const traffic = unit => present([inDatabase(unit),
    unit.meanHoldMillis !== undefined && `${number(unit.borrowsPerSecond)} borrows a second, held ${duration(unit.meanHoldMillis / 1000)} each`,
    unit.waiting > 0 && `${unit.waiting} waiting now`, unit.refused > 0 && `${unit.refused} refused`]).join('; ');
  return [el('h3', 'Who has kept connections busy, over the last ' + duration(detail.callSitesSeconds)),
    detail.work.length === 0 ? note('Nobody has borrowed lately.') : [
      key([['solid', 'In the database'], ['striped', 'Other work, in a transaction'], ['dotted', 'Other work, no transaction']]),
      el('div.work', el('h4', 'By route and job'), usageBars('work', detail.work, unit => code(unit.name), traffic)),
      sites.length > 0 && el('div.sites', el('h4', 'By the code that borrowed'),
        usageBars('sites', sites, site => [code(site.site) ?? el('span.muted', 'Not sampled'), site.work && el('span.muted', ' mostly for ' + site.work)], inDatabase))]];
}

function usageBars(name, entries, label, figures) {
  const SHOWN = 6;
  const row = each => keyed(each.name ?? `${each.site} ${each.repositoryMethod}`, el('div.row', label(each),
    bar([['solid', each.inDatabase], ['striped', each.inTransaction], ['dotted', each.noTransaction]], entries[0].connections),
    el('div.muted', figures(each))));
  return [entries.slice(0, SHOWN).map(row), entries.length > SHOWN && fold(name, `${entries.length - SHOWN} more`, entries.slice(SHOWN).map(row))];
}

function holders(holds) {
  const rows = some => table(['Held for', 'State', 'Borrowed at, and last statement', 'Thread, and route or job'], some.map(hold => [
    duration(hold.ageSeconds), [STATES[hold.state], hold.doing && el('div.muted', hold.doing)],
    [code(hold.site) ?? el('span.muted', 'Not sampled'), el('div.muted', code(hold.statement))],
    [hold.thread, el('div', code(hold.work)), hold.traceId && el('div.muted', 'trace ' + hold.traceId)]]));
  return [el('h3', 'Who holds them now'), holds.length === 0 ? note('Nobody at this instant.')
    : [rows(holds.slice(0, 5)), holds.length > 5 && fold('holders', `${holds.length - 5} more`, rows(holds.slice(5)))]];
}

// Each incident, with its causes in turn.
function phaseView(phase, incident) {
  const main = incident.phases.length > 1 && phase.summary === incident.summary;
  return keyed(phase.started, el('li',
    el('div', el('b', `From ${clock(phase.started)}: `), code(phase.cause ?? 'cause not decided'), main && el('b', ' did most harm'),
      el('span.muted', ` (up to ${phase.peakWaiting} waiting, ${phase.timeouts} failed borrows)`)),
    el('p', phase.summary), detailsOf(phase.finding)));
}

function incidentCard(incident, report) {
  const calm = !['HIGH', 'EXHAUSTED', 'UNKNOWN'].includes(report.pools[incident.pool]?.risk);
  const others = incident.findings.filter(finding => finding.summary !== incident.summary);
  return keyed(`${report.since} ${incident.number}`, el('div.card', fold('incident', [
    el('b', incident.ended ? 'Over' : calm ? 'Calming down' : 'Going on'), el('span', dateAndClock(incident.started)),
    incident.ended && el('span.lasted', 'lasted ' + duration(Math.max(1, (new Date(incident.ended) - new Date(incident.started)) / 1000))),
    el('span', incident.pool), code(incident.cause ?? 'cause not decided'),
    incident.phases.length > 1 && el('span.count', `in ${incident.phases.length} phases`),
    el('span.muted', `at worst ${incident.peakRisk}, ${incident.peakWaiting} waiting, ${incident.timeouts} failed borrows`),
  ], el('ol.phases', incident.phases.map(phase => phaseView(phase, incident))), others.length > 0 && el('h4', 'Also found then'), others.map(findingCard))));
}

function showIncidents(report) {
  fill(byId('incidents'), report.incidents.length === 0
    ? note(`None since start-up at ${dateAndClock(report.since)}. Each spell of high risk is kept here with its diagnosis.`)
    : report.incidents.map(incident => incidentCard(incident, report)));
}


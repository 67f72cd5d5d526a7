// The verdict, the other findings and past incidents.
function fixOf(fix) {
  const [advice, ...properties] = fix.split('\n');
  return properties.length ? [el('p', advice.replace(/^(#|--) /, '')), el('pre', properties.join('\n'))] : advice;
}

function detailsOf(finding) {
  const words = name => name.replace(/[A-Z]/g, capital => ' ' + capital.toLowerCase());
  const value = item => typeof item === 'number' ? String(Number(item.toFixed(3))) : code(typeof item === 'object' ? JSON.stringify(item) : String(item));
  const evidence = Object.entries(finding.evidence).map(([name, item]) => [words(name), value(item)]);
  const atFault = ['slow-database', 'lock-contention'].includes(finding.id);
  return [
    facts([['Culprit', finding.culprit && el('code.culprit', finding.culprit)],
      ['Path', finding.path?.map(frame => el('div', code(frame)))], ['Route or job', code(finding.work)],
      ['Trace', code(finding.traceId)], ['Statement', atFault && code(finding.evidence.statement)],
      ['A larger pool', finding.largerPool], ['Fix', fixOf(finding.fix)]]),
    evidence.length > 0 && fold(`evidence ${finding.id} ${finding.pool} ${finding.server}`, 'Evidence', facts(evidence)),
  ];
}

function findingCard(finding) {
  return el('div.card.' + tone(finding.severity), fold(`${finding.id} ${finding.pool} ${finding.server} ${finding.evidence.scope}`,
    [badge(finding.severity), code(finding.id), finding.summary], detailsOf(finding)));
}

function showFindings(report) {
  const lead = report.findings.find(finding => finding.summary === report.summary);
  const level = lead && !['HIGH', 'EXHAUSTED'].includes(report.risk) ? lead.severity : report.risk;
  document.title = `${LEVELS[level][1]} ${level} · Pool Guard`;
  fill(byId('verdict'), el('div.card.' + tone(level),
    el('div', badge(report.risk, 'Exhaustion risk: '), lead && [level !== report.risk && badge(level), el('code.cause', lead.id)]),
    el('h1', report.summary), lead && detailsOf(lead)));

  const SHOWN = 4;
  const others = report.findings.filter(finding => finding !== lead);
  const alarms = others.filter(finding => finding.severity !== 'INFO');
  const notes = others.filter(finding => finding.severity === 'INFO');
  const more = (name, list) => list.length > 0 && fold(name, `${list.length} ${name}`, list.slice(0, 300).map(findingCard));
  fill(byId('findings'), alarms.slice(0, SHOWN).map(findingCard), more('more to act on', alarms.slice(SHOWN)), more('for information', notes));
}

function showIncidents(report) {
  fill(byId('incidents'), report.incidents.length === 0
    ? note('None since start-up. Each spell of high risk is kept here with its diagnosis.')
    : report.incidents.map(incident => el('div.card', fold('incident ' + incident.number, [
      el('b', incident.ended ? 'Over' : 'Going on'), el('span', dateAndClock(incident.started)),
      incident.ended && el('span', 'lasted ' + duration(Math.max(1, (new Date(incident.ended) - new Date(incident.started)) / 1000))),
      el('span', incident.pool), code(incident.cause ?? 'cause not decided'),
      el('span.muted', `at worst ${incident.peakRisk}, ${incident.peakWaiting} waiting, ${incident.timeouts} failed borrows`),
    ], incident.findings.map(finding => [el('h3', finding.summary), detailsOf(finding)])))));
}

// The verdict, what else is happening now, and the standing warnings.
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
    evidence.length > 0 && fold('evidence', 'Evidence', facts(evidence)),
  ];
}

function findingCard(finding) {
  return keyed(`${finding.id} ${finding.pool} ${finding.server} ${finding.evidence.scope}`, el('div.card.' + tone(finding.severity),
    fold('finding', [badge(finding.severity), finding.accepted && el('span.badge.plain', 'accepted'), code(finding.id), finding.summary], detailsOf(finding))));
}

// These are about the pools as they are now. The rest are about settings and limits, and stand whatever the traffic.
const isHappening = finding => finding.connections !== undefined || ['cause-undecided', 'exhaustion-forecast', 'guard-fault'].includes(finding.id);

function showFindings(report) {
  const worst = report.findings.find(finding => finding.summary === report.summary);
  const lead = worst && isHappening(worst) ? worst : undefined;
  const alarms = report.findings.filter(finding => finding !== lead && finding.severity !== 'INFO');
  const standing = alarms.filter(finding => !isHappening(finding));
  const withoutIt = {
    LOW: 'The pools are calm: none is short of connections.',
    UNKNOWN: 'There has been too little traffic to judge the pools.',
  }[report.risk] ?? 'The risk is raised only by what poolguard.ignore accepts.';
  const blind = report.risk === 'UNKNOWN' && alarms.some(finding => finding.id === 'guard-fault');
  const ongoing = report.incidents.filter(incident => !incident.ended && incident.phases.length > 1 && incident.pool === lead?.pool);
  fill(byId('verdict'), el('div.card.' + tone(report.risk),
    el('div', badge(report.risk, 'Exhaustion risk: '), lead && el('code.cause', lead.id)),
    el('h1', !worst || lead ? report.summary : blind ? 'Pool Guard cannot see all pools.' : withoutIt), lead && detailsOf(lead),
    ongoing.map(incident => note('In this incident: ' + incident.phases.map(phase => `${phase.cause ?? 'not decided'} from ${clock(phase.started)}`).join(', then ') + '.')),
    standing.length > 0 && el('p.muted.standing', 'Standing warnings, further down: ' + [...new Set(standing.map(finding => finding.id))].join(', ') + '.')));

  const SHOWN = 4;
  const more = (name, list) => list.length > 0 && fold(name, `${list.length} ${name}`, list.slice(0, 300).map(findingCard));
  const some = list => [list.slice(0, SHOWN).map(findingCard), more('more to act on', list.slice(SHOWN))];
  fill(byId('findings'), some(alarms.filter(isHappening)));
  const notes = report.findings.filter(finding => finding !== lead && finding.severity === 'INFO');
  fill(byId('standing'), standing.length + notes.length > 0 && el('h2', 'Standing warnings'), some(standing), more('for information', notes));
}


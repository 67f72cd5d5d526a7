// Keeps the page up to date, and says so when it cannot.
const REFRESH_MILLIS = 2000;
const OVERDUE_MILLIS = 5000;
const saved = !location.protocol.startsWith('http') || 'saved' in document.documentElement.dataset;
const data = JSON.parse(byId('data').textContent);
data.details.forEach(detail => detail.asOf ??= data.report.time);
let paused = false;
let problem;
let answeredAt = performance.now();
let refreshing = false;
// The data from before a restart, while it can still be saved.
let earlier;

async function request(path, accept) {
  const response = await fetch(location.origin + location.pathname.replace(/\/+$/, '') + path,
    {headers: {Accept: accept}, cache: 'no-store', redirect: 'manual', signal: AbortSignal.timeout(4000)});
  if (!response.ok && response.status !== 400) throw response;
  return response;
}

const ask = async path => (await request(path, 'application/json')).json();

const notRenewed = report => `The application answers, but its report has not been renewed since ${clock(report.time)}.`;

// Worked out anew from all that is known, so that no button can make old data pass for live.
function showFreshness() {
  const from = ` What you see is from ${clock(data.report.time)}.`;
  const overdue = performance.now() - answeredAt > OVERDUE_MILLIS && 'Waiting for the application to answer.' + from;
  const message = saved ? `This is a saved copy from ${dateAndClock(data.report.time)}.` : paused ? 'Paused.' + from : problem ?? overdue;
  byId('banner').hidden = !message;
  fill(byId('banner'), message);
  document.body.classList.toggle('stale', Boolean(message) && !saved && !paused);
  const risk = `${LEVELS[data.report.risk][1]} ${data.report.risk}`;
  // A tab in the background is not refreshed, and has nothing to say.
  const state = saved ? 'Saved copy' : paused ? 'Paused' : !message ? risk : document.hidden ? 'Not live' : '? No answer';
  document.title = state + ' · Pool Guard';
  byId('restart').hidden = !earlier;
}

function show() {
  fill(byId('clock'), 'as of ' + clock(data.report.time));
  [showFindings, showPools, showBudgets, showIncidents, showPlanChoices].forEach(part => part(data.report));
}

function noteRestart(report) {
  // In a crash loop, the last run that had incidents is the one worth saving.
  if (!earlier || data.report.incidents.length > 0) earlier = {...data};
  fill(byId('restart').firstChild, `The application has restarted, or another instance is answering: this report began at ${clock(report.since)}.`
    + ` Incidents on the earlier page, from ${clock(earlier.report.time)}: ${earlier.report.incidents.length}.`);
  data.details = [];
}

async function renew() {
  const report = await ask('');
  const open = [...cards].filter(([name, card]) => card.node.open && !card.node.hidden && name in report.pools).map(([name]) => name);
  const answers = await Promise.allSettled(open.map(name => ask('/pools/' + encodeURIComponent(name))));
  if (paused) return;
  const fresh = answers.map(answer => answer.value).filter(detail => detail?.name).map(detail => ({...detail, asOf: report.time}));
  if (report.since !== data.report.since) noteRestart(report);
  data.report = report;
  data.details = [...fresh, ...data.details.filter(old => old.name in report.pools && !fresh.some(detail => detail.name === old.name))];
  // The browser's own "save page" then keeps what is on the screen.
  byId('data').textContent = asScript(data);
  show();
  problem = report.staleSeconds ? notRenewed(report) : undefined;
  answeredAt = performance.now();
}

async function refresh() {
  showFreshness();
  if (saved || paused || refreshing || document.hidden) return;
  refreshing = true;
  try {
    await renew();
  } catch (failure) {
    const refused = [401, 403].includes(failure.status) || failure.type === 'opaqueredirect';
    problem = (refused ? 'The application wants you to log in again; save a copy, then reload the page.'
      : 'The application is not answering. It is down, or every request thread is waiting; its log has the diagnosis.')
      + ` What you see is from ${clock(data.report.time)}.`;
  }
  refreshing = false;
  showFreshness();
}

byId('pause').addEventListener('click', () => {
  paused = !paused;
  fill(byId('pause'), paused ? 'Resume' : 'Pause');
  refresh();
});

byId('save').addEventListener('click', async () => {
  const onScreen = () => pageWith(data);
  // A fresh page has the details of folded pools too.
  download(paused || problem ? onScreen() : await request('', 'text/html').then(response => response.text(), onScreen), data.report);
});

byId('save-earlier').addEventListener('click', () => download(pageWith(earlier), earlier.report));
byId('dismiss').addEventListener('click', () => {
  earlier = undefined;
  showFreshness();
});
byId('filter').addEventListener('input', () => showPools(data.report));
document.addEventListener('visibilitychange', refresh);
byId('pause').hidden = byId('save').hidden = saved;
problem = data.report.staleSeconds ? notRenewed(data.report) : undefined;
show();
showFreshness();
if (!saved) setInterval(refresh, REFRESH_MILLIS);

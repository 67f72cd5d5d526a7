// Keeps the page up to date, and says so when it cannot.
const REFRESH_MILLIS = 2000;
const saved = !location.protocol.startsWith('http') || 'saved' in document.documentElement.dataset;
const data = JSON.parse(byId('data').textContent);
let paused = false;

async function request(path, accept) {
  const response = await fetch(location.origin + location.pathname.replace(/\/+$/, '') + path,
    {headers: {Accept: accept}, cache: 'no-store', redirect: 'manual', signal: AbortSignal.timeout(4000)});
  if (!response.ok && response.status !== 400) throw response;
  return response;
}

const ask = async path => (await request(path, 'application/json')).json();

function announce(message) {
  byId('banner').hidden = !message;
  byId('banner').textContent = message ?? '';
  document.body.classList.toggle('stale', Boolean(message) && !saved && !paused);
}

const notRenewed = report => `The application answers, but its report has not been renewed since ${clock(report.time)}.`;

function show() {
  byId('clock').textContent = 'as of ' + clock(data.report.time);
  [showFindings, showPools, showBudgets, showIncidents, showPlanChoices].forEach(part => part(data.report));
}

async function refresh() {
  try {
    const report = await ask('');
    const open = [...cards].filter(([name, card]) => card.node.open && !card.node.hidden && name in report.pools).map(([name]) => name);
    const answers = await Promise.allSettled(open.map(name => ask('/pools/' + encodeURIComponent(name))));
    if (paused) return;
    const fresh = answers.map(answer => answer.value).filter(detail => detail?.name);
    const frozen = report.time === data.report.time && Object.keys(report.pools).length > 0;
    data.report = report;
    data.details = [...fresh, ...data.details.filter(old => old.name in report.pools && !fresh.some(detail => detail.name === old.name))];
    // The browser's own "save page" then keeps what is on the screen.
    byId('data').textContent = JSON.stringify(data).replaceAll('<', '\\u003c');
    announce(frozen || report.staleSeconds ? notRenewed(report) : undefined);
    show();
  } catch (failure) {
    const refused = [401, 403].includes(failure.status) || failure.type === 'opaqueredirect';
    document.title = '? No answer · Pool Guard';
    announce((refused ? 'The application wants you to log in again; reload the page.'
      : 'The application is not answering. It is down, or every request thread is waiting; its log has the diagnosis.')
      + ` What you see is from ${clock(data.report.time)}.`);
  }
}

async function keepRefreshing() {
  if (!paused && !document.hidden) await refresh();
  setTimeout(keepRefreshing, REFRESH_MILLIS);
}

byId('pause').addEventListener('click', () => {
  paused = !paused;
  byId('pause').textContent = paused ? 'Resume' : 'Pause';
  announce(paused ? `Paused. What you see is from ${clock(data.report.time)}.` : undefined);
});

byId('save').addEventListener('click', async () => {
  const onScreen = () => '<!DOCTYPE html>' + document.documentElement.outerHTML;
  // A fresh page has the details of folded pools too.
  const page = paused ? onScreen() : await request('', 'text/html').then(response => response.text(), onScreen);
  const link = el('a');
  link.href = URL.createObjectURL(new Blob([page.replace('<html ', '<html data-saved ')], {type: 'text/html'}));
  link.download = `poolguard-${data.report.time.replaceAll(':', '-')}.html`;
  link.click();
});

byId('filter').addEventListener('input', () => showPools(data.report));
byId('pause').hidden = byId('save').hidden = saved;
announce(saved ? `This is a saved copy from ${dateAndClock(data.report.time)}.` : data.report.staleSeconds && notRenewed(data.report));
show();
if (!saved) setTimeout(keepRefreshing, REFRESH_MILLIS);

// Building blocks. Everything from the application goes in as a text node, never as markup.
const byId = id => document.getElementById(id);
const present = parts => parts.flat(Infinity).filter(part => part !== undefined && part !== null && part !== false && part !== '');

function el(tagAndClasses, ...children) {
  const [tag, ...classes] = tagAndClasses.split('.');
  const node = document.createElement(tag);
  node.classList.add(...classes);
  node.append(...present(children));
  return node;
}

// A key says which node of the last refresh this one is, among its siblings.
function keyed(key, node) {
  node.dataset.key = key;
  return node;
}

const fold = (key, summary, ...children) => keyed(key, el('details', el('summary', summary), children));

const LEVELS = {
  UNKNOWN: ['plain', '?'], INFO: ['plain', 'i'], LOW: ['good', '✓'], FITS: ['good', '✓'],
  ELEVATED: ['warn', '▲'], WARNING: ['warn', '▲'], EXCEEDED_DURING_ROLLOUT: ['warn', '▲'],
  HIGH: ['bad', '▲'], EXHAUSTED: ['bad', '✕'], CRITICAL: ['bad', '✕'], EXCEEDED: ['bad', '✕'],
};
const tone = level => LEVELS[level][0];
const badge = (level, label = '') => el('span.badge.' + tone(level), `${LEVELS[level][1]} ${label}${level.replaceAll('_', ' ')}`);
const code = text => text && el('code', text);
const note = text => el('p.muted', text);
const number = value => value.toLocaleString('en', value >= 100 ? {maximumFractionDigits: 0} : {maximumSignificantDigits: value >= 10 ? 3 : 2});
const percent = share => share > 0 && share < 0.001 ? 'under 0.1%' : number(100 * share) + '%';
const duration = seconds => seconds < 1 ? number(1000 * seconds) + ' ms' : seconds < 120 ? number(seconds) + ' s' : number(seconds / 60) + ' min';
const clock = time => new Date(time).toLocaleTimeString('en-GB', {timeZoneName: 'short'});
const dateAndClock = time => new Date(time).toLocaleDateString('en-CA') + ' ' + clock(time);
const facts = pairs => el('dl', pairs.filter(([, value]) => present([value]).length).map(([name, value]) => [keyed(name, el('dt', name)), keyed(name, el('dd', value))]));
const stats = pairs => el('div.stats', pairs.filter(([, value]) => present([value]).length).map(([name, value]) => keyed(name, el('div', el('span', name), el('b', value)))));
const key = pairs => el('div.key', pairs.map(([pattern, name]) => el('span', el('i.' + pattern), name)));

function table(headings, rows) {
  const node = el('div.scroll', el('table', el('tbody', el('tr', headings.map(heading => el('th', heading))),
    rows.map(row => el('tr', row.map(cell => el('td', cell)))))));
  node.tabIndex = 0;
  return node;
}

function bar(parts, scale, limit) {
  const at = value => 100 * value / scale + '%';
  const node = el('div.bar', parts.map(([pattern, value]) => {
    const part = el('i.' + pattern);
    part.style.width = at(value);
    return part;
  }));
  if (limit !== undefined) node.appendChild(el('span.limit')).style.left = at(limit);
  return node;
}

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

// Redraws a region, unless that would pull text from under a selection. What was unfolded stays unfolded.
function fill(region, ...children) {
  const selection = getSelection();
  if (!selection.isCollapsed && region.contains(selection.anchorNode)) return;
  const folds = () => [...region.querySelectorAll('details[data-key]')];
  const open = new Set(folds().filter(fold => fold.open).map(fold => fold.dataset.key));
  const focused = folds().find(fold => fold.firstChild === document.activeElement)?.dataset.key;
  region.replaceChildren(...present(children));
  for (const fold of folds()) {
    fold.open = open.has(fold.dataset.key);
    if (fold.dataset.key === focused) fold.firstChild.focus({preventScroll: true});
  }
}

function fold(key, summary, ...children) {
  const node = el('details', el('summary', summary), children);
  node.dataset.key = key;
  return node;
}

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
const facts = pairs => el('dl', pairs.filter(([, value]) => present([value]).length).map(([name, value]) => [el('dt', name), el('dd', value)]));
const stats = pairs => el('div.stats', pairs.filter(([, value]) => present([value]).length).map(([name, value]) => el('div', el('span', name), el('b', value))));
const key = pairs => el('div.key', pairs.map(([pattern, name]) => el('span', el('i.' + pattern), name)));

function table(headings, rows) {
  return el('div.scroll', el('table', el('tr', headings.map(heading => el('th', heading))),
    rows.map(row => el('tr', row.map(cell => el('td', cell))))));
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

// Brings a region up to date by changing only what differs, so that selection, focus, scroll, open sections and clicks survive.
const fill = (region, ...children) => patchChildren(region, [...el('div', children).childNodes]);

// An old node is reused for the new one that has its key, or else for the next of its kind.
const kindOf = node => `${node.nodeName} ${node.dataset?.key ?? node.classList?.[0]}`;

function patchChildren(parent, wanted) {
  const spare = new Map();
  for (const node of parent.childNodes) (spare.get(kindOf(node)) ?? spare.set(kindOf(node), []).get(kindOf(node))).push(node);
  arrange(parent, wanted.map(fresh => {
    const old = spare.get(kindOf(fresh))?.shift();
    return old ? patch(old, fresh) : fresh;
  }));
}

function patch(old, fresh) {
  if (old.nodeType === Node.TEXT_NODE) {
    patchText(old, fresh.data);
  } else {
    old.className = fresh.className;
    old.style.cssText = fresh.style.cssText;
    patchChildren(old, [...fresh.childNodes]);
  }
  return old;
}

// Word by word from the end, so that a selection between two changing numbers stays where it is.
function patchText(node, text) {
  if (node.data === text) return;
  const [before, after] = [node.data.split(' '), text.split(' ')];
  if (before.length !== after.length) return void (node.data = text);
  for (let i = before.length - 1, end = node.data.length; i >= 0; end -= before[i--].length + 1) {
    if (before[i] !== after[i]) node.replaceData(end - before[i].length, before[i].length, after[i]);
  }
}

// A node that is moved loses its focus and scroll, so the one that the reader is in stays, and the others go round it.
function arrange(parent, nodes) {
  const kept = new Set(nodes);
  [...parent.childNodes].filter(node => !kept.has(node)).forEach(node => node.remove());
  const inUse = node => node.contains(document.activeElement) || node.contains(getSelection().anchorNode);
  let next = parent.firstChild;
  for (const node of nodes) {
    if (node === next || (node.parentNode === parent && inUse(node))) next = node.nextSibling;
    else parent.insertBefore(node, next);
  }
}


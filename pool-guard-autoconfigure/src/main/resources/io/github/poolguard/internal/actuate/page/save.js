// Writes the page to a file.
const asScript = content => JSON.stringify(content).replaceAll('<', '\\u003c');

// This page, with other data in it.
function pageWith(content) {
  const copy = document.documentElement.cloneNode(true);
  copy.querySelector('#data').textContent = asScript(content);
  return '<!DOCTYPE html>' + copy.outerHTML;
}

function download(page, report) {
  const link = el('a');
  link.href = URL.createObjectURL(new Blob([page.replace('<html ', '<html data-saved ')], {type: 'text/html'}));
  link.download = `poolguard-${report.time.replaceAll(':', '-')}.html`;
  link.click();
}


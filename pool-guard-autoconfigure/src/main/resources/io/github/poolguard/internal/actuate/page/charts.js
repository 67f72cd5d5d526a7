// One pool's history. Waiters get a chart of their own, as hundreds of them would flatten the connections.
function poolCharts(container) {
  const colour = name => () => getComputedStyle(document.documentElement).getPropertyValue('--' + name);
  // The value under the pointer, or else the latest.
  const readOut = format => (plot, value, series) => {
    const shown = value ?? plot.data[series]?.at(-1);
    return shown === undefined ? '' : format(shown);
  };
  const line = (label, name, style = 'solid') =>
    ({label, style, stroke: colour(name), width: 2, dash: {dotted: [2, 4], dashed: [8, 5]}[style], points: {show: false}, value: readOut(number)});
  const axis = more => ({stroke: colour('muted'), grid: {stroke: colour('line'), width: 1}, ticks: {show: false}, ...more});
  let incidents = [];

  function markIncidents(plot) {
    const {ctx, bbox} = plot;
    const x = time => Math.min(bbox.left + bbox.width, Math.max(bbox.left, plot.valToPos(time / 1000, 'x', true)));
    ctx.save();
    ctx.fillStyle = colour('bad')();
    ctx.font = 11 * devicePixelRatio + 'px system-ui';
    ctx.textAlign = 'right';
    ctx.textBaseline = 'bottom';
    // Newest first, so each label is to the left of the last, and is left out if it would run into it.
    let labelledFrom = Infinity;
    for (const incident of incidents) {
      const [from, to] = [x(Date.parse(incident.started)), incident.ended ? x(Date.parse(incident.ended)) : bbox.left + bbox.width];
      if (to > bbox.left) {
        ctx.globalAlpha = 0.15;
        ctx.fillRect(from - 1, bbox.top, to - from + 1, bbox.height);
        ctx.globalAlpha = 1;
        if (to < labelledFrom) {
          ctx.fillText('incident', to, bbox.top - 2);
          labelledFrom = to - ctx.measureText(' incident').width;
        }
      }
    }
    ctx.restore();
  }

  function chart(title, series, top) {
    const box = container.appendChild(el('div'));
    const time = seconds => new Date(1000 * seconds).toLocaleTimeString('en-GB');
    const ticks = (self, i, from, to, step) => Array.from({length: Math.floor(to / step) - Math.ceil(from / step) + 1}, (any, n) => (Math.ceil(from / step) + n) * step);
    const labels = (self, all, i, space, step) => all.map(tick => time(tick).slice(0, step < 60 ? 8 : 5));
    const plot = new uPlot({
      title, width: 300, height: 190, legend: {markers: {dash: (self, i) => series[i - 1]?.style}},
      cursor: {y: false, drag: {x: false}}, series: [{label: 'At', value: readOut(time)}, ...series],
      scales: {y: {range: (self, least, most) => [0, top(self, most ?? 0)]}},
      axes: [axis({space: (self, i, from, to, width) => width * 30 / (to - from) < 62 ? Math.max(38, width * 31 / (to - from)) : 62, incrs: [1, 2, 5, 10, 15, 30, 60, 120], size: 30, splits: ticks, values: labels}), axis({size: 42, incrs: [1, 2, 5, 10, 20, 50, 100, 200, 500, 1e3, 5e3, 1e4, 1e5]})],
      hooks: {drawAxes: [markIncidents]},
    }, [[], ...series.map(() => [])], box);
    new ResizeObserver(() => box.clientWidth && requestAnimationFrame(() => plot.setSize({width: box.clientWidth, height: 190}))).observe(box);
    return plot;
  }

  // Demand has no ceiling in an incident, so it may run off the top.
  const connections = chart('Connections', [line('Pool size', 'text', 'dotted'), line('Demand', 'orange', 'dashed'), line('Busy', 'blue')],
    (plot, most) => 1.1 * Math.min(most, 3 * Math.max(1, ...plot.data[1])));
  const waiters = chart('Waiting for a connection', [line('Waiters', 'bad')], (plot, most) => 1.1 * Math.max(4, most));
  return {
    show(history, ofPool) {
      incidents = ofPool;
      const column = name => history.map(point => point[name]);
      const times = history.map(point => point.epochMillis / 1000);
      connections.setData([times, column('size'), column('demand'), column('busy')]);
      waiters.setData([times, column('waiting')]);
    },
    destroy() {
      [connections, waiters].forEach(plot => plot.destroy());
      container.replaceChildren();
    },
  };
}

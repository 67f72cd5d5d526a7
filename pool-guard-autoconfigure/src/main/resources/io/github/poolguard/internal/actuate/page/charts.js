// One pool's history. Waiters get a chart of their own, as hundreds of them would flatten the connections.
function poolCharts(container) {
  const colour = name => () => getComputedStyle(document.documentElement).getPropertyValue('--' + name);
  const line = (label, name, style = 'solid') =>
    ({label, style, stroke: colour(name), width: 2, dash: {dotted: [2, 4], dashed: [8, 5]}[style], points: {show: false}});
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
    for (const incident of incidents) {
      const [from, to] = [x(Date.parse(incident.started)), incident.ended ? x(Date.parse(incident.ended)) : bbox.left + bbox.width];
      if (to > bbox.left) {
        ctx.globalAlpha = 0.15;
        ctx.fillRect(from - 1, bbox.top, to - from + 1, bbox.height);
        ctx.globalAlpha = 1;
        ctx.fillText('incident', to, bbox.top - 2);
      }
    }
    ctx.restore();
  }

  function chart(title, series, top) {
    const box = container.appendChild(el('div'));
    const time = seconds => new Date(1000 * seconds).toLocaleTimeString('en-GB');
    const plot = new uPlot({
      title, width: 300, height: 190, legend: {live: false, markers: {dash: (self, i) => series[i - 1].style}},
      cursor: {show: false}, series: [{}, ...series],
      scales: {y: {range: (self, least, most) => [0, top(self, most ?? 0)]}},
      axes: [axis({space: 90, size: 30, values: (self, ticks) => ticks.map(time)}), axis({size: 42, incrs: [1, 2, 5, 10, 20, 50, 100, 200, 500, 1e3, 5e3, 1e4, 1e5]})],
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
